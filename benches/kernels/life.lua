-- Nested arrays: the game of life on a grid of rows, made afresh each generation.
local N = tonumber(arg and arg[1]) or 600
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function nextGeneration(grid, size)
  local fresh = {}
  for y = 1, size do
    fresh[y] = {}
    for x = 1, size do
      local alive = 0
      if x > 1 and x < size and y > 1 and y < size then
        local near = -grid[y][x]
        for dy = -1, 1 do
          for dx = -1, 1 do near = near + grid[y + dy][x + dx] end
        end
        if near == 3 or (near == 2 and grid[y][x] == 1) then alive = 1 end
      end
      fresh[y][x] = alive
    end
  end
  return fresh
end

local function main()
  local size, grid, total = 64, {}, 0
  for y = 1, size do
    grid[y] = {}
    for x = 1, size do grid[y][x] = rand(2) - 1 end
  end
  for _ = 1, N do
    grid = nextGeneration(grid, size)
    local y = rand(size)
    grid[y][rand(size)] = 1
    for _, row in ipairs(grid) do
      for _, alive in ipairs(row) do total = total + alive end
    end
  end
  return total
end

print(string.format("%.0f", main()))
