-- Many small functions: scoring cells through layers of helpers.
local N = tonumber(arg and arg[1]) or 1000
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local floor, sqrt = math.floor, math.sqrt

local function square(n) return n * n end
local function between(n, low, high) return n >= low and n <= high end
local function gap(x1, y1, x2, y2) return sqrt(square(x1 - x2) + square(y1 - y2)) end
local function blend(a, b, share) return a + (b - a) * share end

local function limited(n, low, high)
  if n < low then return low end
  if n > high then return high end
  return n
end

local function danger(x, y, foeX, foeY) return limited(1 - gap(x, y, foeX, foeY) / 40, 0, 1) end

local function appeal(x, y, foeX, foeY)
  if not (between(x, 5, 95) and between(y, 5, 55)) then return 0 end
  return blend(10, 200, danger(x, y, foeX, foeY))
end

local function main()
  local total = 0
  for _ = 1, N do
    local foeX = rand(100)
    local foeY = rand(60)
    for y = 1, 60 do
      for x = 1, 100 do total = total + floor(appeal(x, y, foeX, foeY)) end
    end
  end
  return total
end

print(string.format("%.0f", main()))
