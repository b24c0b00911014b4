-- `repeat for each` over records: each ship picks the best target in range.
local N = tonumber(arg and arg[1]) or 500
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local abs, max = math.abs, math.max

local function fleet(count)
  local ships = {}
  for _ = 1, count do
    local role = "transport"
    if rand(3) > 1 then role = "destroyer" end
    ships[#ships + 1] = { x = rand(100), y = rand(60), hits = rand(10), role = role }
  end
  return ships
end

local function main()
  local total = 0
  for _ = 1, N do
    local ours = fleet(150)
    local theirs = fleet(150)
    for _, ship in ipairs(ours) do
      local best = 0
      for _, other in ipairs(theirs) do
        local gap = max(abs(ship.x - other.x), abs(ship.y - other.y))
        if gap <= 25 then
          local score = 100 - gap - other.hits
          if other.role == "transport" then score = score + 20 end
          if score > best then best = score end
        end
      end
      total = total + best * ship.hits
    end
  end
  return total
end

print(string.format("%.0f", main()))
