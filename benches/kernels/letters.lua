-- Text: walking characters and words, splitting, joining and searching.
local N = tonumber(arg and arg[1]) or 1500
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function main()
  local vocabulary = { "north", "south", "east", "west", "army", "fighter", "carrier", "port", "hold", "sail" }
  local total = 0
  for _ = 1, N do
    local chosen = {}
    for i = 1, 200 do chosen[i] = vocabulary[rand(10)] end
    local orders = table.concat(chosen, " ")
    for i = 1, #orders do
      if orders:sub(i, i) == "r" then total = total + i end
    end
    local counts = {}
    for said in orders:gmatch("%S+") do
      counts[said] = (counts[said] or 0) + 1
      if said:find("th", 1, true) then total = total + 1 end
    end
    total = total + (counts.army or 0) + (orders:find("port hold", 1, true) or 0) + #orders:gsub("sail", "go")
  end
  return total
end

print(string.format("%.0f", main()))
