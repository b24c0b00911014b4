-- The built-in sort: of numbers, of records by a key, and of names.
local N = tonumber(arg and arg[1]) or 300
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function worthier(a, b)
  if a.worth ~= b.worth then return a.worth > b.worth end
  return a.number < b.number
end

local function main()
  local total = 0
  for _ = 1, N do
    local scores, offers, names = {}, {}, {}
    for i = 1, 500 do
      scores[i] = rand(100000)
      offers[i] = { number = i, worth = rand(200) }
      names[i] = "ship " .. rand(100000)
    end
    table.sort(scores)
    table.sort(offers, worthier)
    table.sort(names)
    for i = 1, 500 do total = total + (scores[i] + offers[i].number + #names[i]) * i end
  end
  return total
end

print(string.format("%.0f", main()))
