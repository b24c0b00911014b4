-- Arrays in globals: joining cells into regions with a union-find.
local N = tonumber(arg and arg[1]) or 400
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local parent, weight = {}, {}

local function rootOf(spot)
  while parent[spot] ~= spot do
    parent[spot] = parent[parent[spot]]
    spot = parent[spot]
  end
  return spot
end

local function unite(a, b)
  a, b = rootOf(a), rootOf(b)
  if a == b then return end
  if weight[a] < weight[b] then
    parent[a] = b
    weight[b] = weight[b] + weight[a]
  else
    parent[b] = a
    weight[a] = weight[a] + weight[b]
  end
end

local function main()
  local total = 0
  for _ = 1, N do
    for spot = 1, 6000 do
      parent[spot] = spot
      weight[spot] = 1
    end
    for _ = 1, 5000 do unite(rand(6000), rand(6000)) end
    for spot = 1, 6000 do total = total + weight[rootOf(spot)] end
  end
  return total
end

print(string.format("%.0f", main()))
