-- Copied boards: looking ahead by sowing stones on a copy at every move.
local N = tonumber(arg and arg[1]) or 150
local seed = 42

local function rand(n) -- 1..n
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local max, unpack = math.max, table.unpack or unpack

local function sown(original, pit)
  local board = { unpack(original) }
  local stones = board[pit]
  board[pit] = 0
  for _ = 1, stones do
    pit = pit % 14 + 1
    board[pit] = board[pit] + 1
  end
  return board
end

local function outlook(board, side, depth)
  if depth == 0 then return board[side + 7] - board[14 - side] end
  local best = -99
  for pit = side + 1, side + 6 do
    if board[pit] > 0 then best = max(best, -outlook(sown(board, pit), 7 - side, depth - 1)) end
  end
  return best
end

local function main()
  local total, board = 0, {}
  for game = 1, N do
    for pit = 1, 14 do board[pit] = rand(5) end
    total = total + (outlook(board, 0, 5) + 100) * game
  end
  return total
end

print(string.format("%.0f", main()))
