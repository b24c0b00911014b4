-- Chunks and comma lists: writing lines of items, and reading them back.
local N = tonumber(arg and arg[1]) or 2000
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function split(text, pattern)
  local parts = {}
  for part in text:gmatch(pattern) do parts[#parts + 1] = part end
  return parts
end

local function main()
  local total = 0
  for _ = 1, N do
    local lines, kept = {}, {}
    for i = 1, 60 do
      local role = "army"
      if rand(3) == 1 then role = "fighter" end
      lines[i] = role .. "," .. rand(100) .. "," .. rand(60) .. "," .. rand(10) .. "\n"
    end
    for sighting in table.concat(lines):gmatch("[^\n]+") do
      local role, x, y, last = sighting:match("([^,]*),([^,]*),([^,]*),([^,]*)")
      if role == "fighter" then total = total + tonumber(x) * tonumber(y) end
      kept[#kept + 1] = last .. ","
    end
    local hits = table.concat(kept)
    local items = split(hits, "[^,]+")
    for i = 1, #items do total = total + tonumber(items[i]) * i end
    for left in hits:gmatch("[^,]+") do
      if tonumber(left) > 5 then total = total + 1 end
    end
  end
  return total
end

print(string.format("%.0f", main()))
