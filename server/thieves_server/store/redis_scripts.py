"""The Lua that Redis runs. Lua does not roll back, so each checks everything before it writes."""

# ARGV: the feed's channel, this node, and the writes in msgpack. Each write carries its log's keys,
# which spares the client library five arguments a move.
APPEND = """
local positions, landed = {}, {}
for i, write in ipairs(cmsgpack.unpack(ARGV[3])) do
  local stream, lanes, due, open, packed = unpack(write[1])
  local log, entry, token, lane, lane_ends, control_ends, fence, wake = unpack(write[2])
  local head = redis.call('HMGET', lanes, 'length', lane, 0)
  positions[i] = 0
  if (head[2] or '') == lane_ends and (head[3] or '') == control_ends
      and (head[1] or redis.call('HEXISTS', packed, log) == 0) then
    local position = (head[1] or 0) + 1
    redis.call('XADD', stream, '0-' .. position, 'e', entry)
    local control = (fence or lane == 0) and token or control_ends
    redis.call('HSET', lanes, 'length', position, lane, token, 0, control)
    if position == 1 then redis.call('SADD', open, log) end
    if wake then redis.call('ZADD', due, 0, log) end
    positions[i] = position
    landed[#landed + 1] = {log, position, entry}
  end
end
if #landed > 0 then redis.call('PUBLISH', ARGV[1], ARGV[2] .. 'E' .. cmsgpack.pack(landed)) end
return cmsgpack.pack(positions)
"""

# KEYS: the records, then each due set. ARGV: the clock's key, the longest tick, the lease, the limit.
TICK = """
local time = redis.call('TIME')
local wall = time[1] * 1000 + math.floor(time[2] / 1000)
local now, was = string.match(redis.call('HGET', KEYS[1], ARGV[1]) or '', '(%d+) (%d+)')
now = now and now + math.max(0, math.min(wall - was, tonumber(ARGV[2]))) or wall
redis.call('HSET', KEYS[1], ARGV[1], string.format('%.0f %.0f', now, wall))
local claimed, soonest = {}, -1
for i = 2, #KEYS do
  local due = KEYS[2 + (i + now) % (#KEYS - 1)]
  for _, log in ipairs(redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, ARGV[4] - #claimed)) do
    redis.call('ZADD', due, now + ARGV[3], log)
    claimed[#claimed + 1] = log
  end
  local first = tonumber(redis.call('ZRANGE', due, 0, 0, 'WITHSCORES')[2])
  if first and (soonest < 0 or first < soonest) then soonest = first end
end
return {now, claimed, soonest}
"""

# KEYS: the due set. ARGV: the log, its lease, and when it is next due, if ever.
RESCHEDULE = """
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) ~= tonumber(ARGV[2]) then return 0 end
if ARGV[3] then return redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) end
return redis.call('ZREM', KEYS[1], ARGV[1])
"""

# KEYS: the log's. ARGV: the log, how many entries are packed, and those.
PACK = """
if tonumber(redis.call('HGET', KEYS[2], 'length') or 0) > tonumber(ARGV[2]) then return 0 end
redis.call('HSET', KEYS[5], ARGV[1], ARGV[3])
redis.call('DEL', KEYS[1], KEYS[2])
redis.call('ZREM', KEYS[3], ARGV[1])
redis.call('SREM', KEYS[4], ARGV[1])
return 1
"""

# KEYS: the records and their order. ARGV: [key, value or false] pairs in msgpack, expected and to put.
COMMIT = """
for _, record in ipairs(cmsgpack.unpack(ARGV[1])) do
  if redis.call('HGET', KEYS[1], record[1]) ~= record[2] then return 0 end
end
for _, record in ipairs(cmsgpack.unpack(ARGV[2])) do
  if record[2] then
    redis.call('HSET', KEYS[1], record[1], record[2])
    redis.call('ZADD', KEYS[2], 0, record[1])
  else
    redis.call('HDEL', KEYS[1], record[1])
    redis.call('ZREM', KEYS[2], record[1])
  end
end
return 1
"""

# KEYS: the records and their order. ARGV: the prefix, how many to skip, how many to return.
SCAN = """
local found = {}
local first, beyond = '[' .. ARGV[1], '(' .. ARGV[1] .. '\\127'
local keys = redis.call('ZRANGEBYLEX', KEYS[2], first, beyond, 'LIMIT', ARGV[2], ARGV[3])
for i, key in ipairs(keys) do found[i] = {key, redis.call('HGET', KEYS[1], key)} end
return found
"""

# Copies what can still change, in one step. KEYS: the records, then each set of open logs.
# ARGV: the copies' suffix, their lifetime in seconds, then each set's prefix for streams.
FREEZE = """
local function copy(key)
  redis.call('COPY', key, key .. ARGV[1])
  redis.call('EXPIRE', key .. ARGV[1], ARGV[2])
end
local logs = {}
copy(KEYS[1])
for i = 2, #KEYS do
  for _, log in ipairs(redis.call('SMEMBERS', KEYS[i])) do
    copy(ARGV[i + 1] .. log)
    logs[#logs + 1] = log
  end
end
return logs
"""
