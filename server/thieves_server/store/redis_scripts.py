"""The Lua that Redis runs. Lua does not roll back, so each script checks everything before it writes.

A script touches only the keys that it is given in KEYS.
"""

NOT_OURS = "NOTOURS"
WENT_BACK = "WENTBACK"

# Each change to a log or a record adds a step to the history. A step's ID is made from the time, so a Redis
# that goes back never makes a lost step again, however far it then goes on. A node names the latest steps
# that it knows of in each call, and is turned away if one is missing.
#
# A log's `holders` are the IDs of the nodes that hear its entries, each followed by a space.
#
# KEYS: the records and the history. ARGV[1], in msgpack: [key, value or false] for each record that must be
# so, the steps, the feed's channel, and the node. The answer is the latest step, then what the body returns.
_FRAME = """
local records, history = KEYS[1], KEYS[2]
local required, steps, channel, node = unpack(cmsgpack.unpack(ARGV[1]))
for _, record in ipairs(required) do
  if redis.call('HGET', records, record[1]) ~= record[2] then return redis.error_reply('NOTOURS data') end
end
local last = redis.call('XREVRANGE', history, '+', '-', 'COUNT', 1)[1]
local latest = last and last[1] or ''
for _, step in ipairs(steps) do
  if step ~= latest and #redis.call('XRANGE', history, step, step) == 0 then
    return redis.error_reply('WENTBACK in time')
  end
end
local function add_step()
  latest = redis.call('XADD', history, 'MAXLEN', '~', 20000, '*', '', '')
end
local function set_holding(lanes, holder, holding)
  local length, holders = unpack(redis.call('HMGET', lanes, 'length', 'holders'))
  local others = string.gsub(holders or '', '(%%S+) ', {[holder] = ''})
  local wanted = holding and others .. holder .. ' ' or others
  if length and #wanted ~= #(holders or '') then
    -- A full Redis lets a script write once it has deleted, so logs can still be opened.
    redis.call('HDEL', lanes, 'holders')
    redis.call('HSET', lanes, 'holders', wanted)
  end
end
local function body()
%s
end
local answer = body()
return {latest, answer}
"""


def _script(body: str) -> str:
    """The body's own keys start at KEYS[3], and its arguments at ARGV[2]."""
    return _FRAME % body


CHECK = _script("return 1")

# ARGV: steps.
HAS_STEPS = _script("""
for i = 2, #ARGV do
  if #redis.call('XRANGE', history, ARGV[i], ARGV[i]) == 0 then return 0 end
end
return 1
""")

# ARGV: the news.
ANNOUNCE = _script("return redis.call('PUBLISH', channel, node .. 'N' .. ARGV[2])")

# KEYS: those that `redis_keys.of_writes` gives. ARGV: the writes in msgpack.
_APPEND = """
local positions, first_key, k = {}, {}, 3
local grown, begun, inboxes, only_this_node = false, {}, {}, node .. ' '
for i, write in ipairs(cmsgpack.unpack(ARGV[2])) do
  local log, entry, token, lane, lane_ends, control_ends, fence, wake = unpack(write)
  if not first_key[log] then first_key[log], k = k, k + 2 end
  local stream, lanes, due, open, packed = KEYS[first_key[log]], KEYS[first_key[log] + 1]
  if wake then due, k = KEYS[k], k + 1 end
  if lane_ends == '' and control_ends == '' then open, packed, k = KEYS[k], KEYS[k + 1], k + 2 end
  local head = redis.call('HMGET', lanes, 'length', lane, 0, 'holders')
  positions[i] = 0
  if (head[2] or '') == lane_ends and (head[3] or '') == control_ends
      and (head[1] or (packed and redis.call('HEXISTS', packed, log) == 0)) then
    local position = (head[1] or 0) + 1
    local failure = redis.pcall('XADD', stream, '0-' .. position, 'e', entry).err
    -- A stream that is longer than its length says is damaged, which must not fail other logs' writes.
    if failure and not string.find(failure, 'equal or smaller') then error({err = failure}) end
    if not failure then
      local control = (fence or lane == 0) and token or control_ends
      redis.call('HSET', lanes, 'length', position, lane, token, 0, control)
      if position == 1 then
        redis.call('SADD', open, log)
        redis.call('HSET', lanes, 'holders', only_this_node)
        begun[#begun + 1] = log
      end
      if wake then redis.call('ZADD', due, 0, log) end
      positions[i], grown = position, true
      if head[4] and head[4] ~= only_this_node then
        for holder in string.gmatch(head[4], '%S+') do
          inboxes[holder] = inboxes[holder] or {}
          table.insert(inboxes[holder], {log, position, entry})
        end
      end
    end
  end
end
local before = latest
if grown then add_step() end
if #begun > 0 then redis.pcall('PUBLISH', channel, node .. 'B' .. cmsgpack.pack(begun)) end
inboxes[node] = nil
for holder, landed in pairs(inboxes) do
  local message = node .. 'S' .. before .. ' ' .. latest .. ';' .. cmsgpack.pack(landed)
  -- A node that is not listening has gone, or will read its logs again when it is back.
  if redis.pcall('PUBLISH', channel .. ':' .. holder, message) == 0 then
    for _, each in ipairs(landed) do set_holding(KEYS[first_key[each[1]] + 1], holder, false) end
  end
end
"""
APPEND = _script(_APPEND + "return cmsgpack.pack(positions)")

# The last key is the records' order, and the last two arguments are [key, value or false] pairs in msgpack:
# the records to expect, and those to put.
_EXPECT = """
for _, record in ipairs(cmsgpack.unpack(ARGV[#ARGV - 1])) do
  if redis.call('HGET', records, record[1]) ~= record[2] then return false end
end
"""
_PUT = """
for _, record in ipairs(cmsgpack.unpack(ARGV[#ARGV])) do
  if record[2] then
    redis.call('HSET', records, record[1], record[2])
    redis.call('ZADD', KEYS[#KEYS], 0, record[1])
  else
    redis.call('HDEL', records, record[1])
    redis.call('ZREM', KEYS[#KEYS], record[1])
  end
end
"""
COMMIT = _script(_EXPECT + _PUT + "add_step() return 1")
BEGIN = _script(_EXPECT + _APPEND + "if positions[1] == 0 then return 0 end" + _PUT + "return positions[1]")

# KEYS: the log's stream, its lanes, and its hash of packed logs. ARGV: the log, the first position wanted,
# and whether the node holds the log. It becomes a holder as it reads, so no entry can fall in between.
# Returns the entries in msgpack, then the packed log if there are none.
READ = _script("""
if ARGV[4] == '1' then set_holding(KEYS[4], node, true) end
local entries = redis.call('XRANGE', KEYS[3], '0-' .. ARGV[3], '+')
for i, entry in ipairs(entries) do entries[i] = entry[2][2] end
return {cmsgpack.pack(entries), #entries == 0 and redis.call('HGET', KEYS[5], ARGV[2])}
""")

# KEYS: each log's lanes. ARGV: the logs in msgpack. The node is told, since it may have opened one again.
RELEASE = _script("""
for i = 3, #KEYS do set_holding(KEYS[i], node, false) end
return redis.call('PUBLISH', channel .. ':' .. node, node .. 'R' .. ARGV[2])
""")

# KEYS: each due set. ARGV: the clock's key, the longest tick, the lease, the limit.
TICK = _script("""
local time = redis.call('TIME')
local wall = time[1] * 1000 + math.floor(time[2] / 1000)
local now, was = string.match(redis.call('HGET', records, ARGV[2]) or '', '(%d+) (%d+)')
now = now and now + math.max(0, math.min(wall - was, tonumber(ARGV[3]))) or wall
redis.call('HSET', records, ARGV[2], string.format('%.0f %.0f', now, wall))
local claimed, soonest = {}, -1
for i = 3, #KEYS do
  local due = KEYS[3 + (i + now) % (#KEYS - 2)]
  for _, log in ipairs(redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, ARGV[5] - #claimed)) do
    redis.call('ZADD', due, now + ARGV[4], log)
    claimed[#claimed + 1] = log
  end
  local first = tonumber(redis.call('ZRANGE', due, 0, 0, 'WITHSCORES')[2])
  if first and (soonest < 0 or first < soonest) then soonest = first end
end
return {now, claimed, soonest}
""")

# KEYS: the due set. ARGV: the log, its lease, and when it is next due, if ever.
RESCHEDULE = _script("""
if tonumber(redis.call('ZSCORE', KEYS[3], ARGV[2])) ~= tonumber(ARGV[3]) then return 0 end
if ARGV[4] then return redis.call('ZADD', KEYS[3], ARGV[4], ARGV[2]) end
return redis.call('ZREM', KEYS[3], ARGV[2])
""")

# KEYS: each log's. ARGV: for each log, its name, how many entries are packed, and those.
# Returns how many logs were packed.
PACK = _script("""
local done = 0
for i = 0, (#ARGV - 1) / 3 - 1 do
  local stream, lanes, due, open, packed = unpack(KEYS, 3 + i * 5, 7 + i * 5)
  local log, length, entries = unpack(ARGV, 2 + i * 3, 4 + i * 3)
  if tonumber(redis.call('HGET', lanes, 'length') or 0) <= tonumber(length) then
    redis.call('HSET', packed, log, entries)
    redis.call('DEL', stream, lanes)
    redis.call('ZREM', due, log)
    redis.call('SREM', open, log)
    done = done + 1
  end
end
return done
""")

# KEYS: a hash of packed logs. ARGV: the log.
DROP = _script("return redis.call('HDEL', KEYS[3], ARGV[2])")

# ARGV: the records' keys.
GET = _script("""
local values = {}
for i = 2, #ARGV do values[i - 1] = redis.call('HGET', records, ARGV[i]) end
return values
""")

# KEYS: the records' order. ARGV: the prefix, how many to skip, how many to return.
SCAN = _script("""
local found = {}
local first, beyond = '[' .. ARGV[2], '(' .. ARGV[2] .. '\\127'
local keys = redis.call('ZRANGEBYLEX', KEYS[3], first, beyond, 'LIMIT', ARGV[3], ARGV[4])
for i, key in ipairs(keys) do found[i] = {key, redis.call('HGET', records, key)} end
return found
""")

# KEYS: the records' order. ARGV: the first key, and the one beyond the last.
COUNT = _script("return redis.call('ZLEXCOUNT', KEYS[3], '[' .. ARGV[2], '(' .. ARGV[3])")

# KEYS: each set of open logs.
OPEN_LOGS = _script("return redis.call('SUNION', unpack(KEYS, 3))")

# Copies the records and measures the open logs, in one step. Logs only grow, so their lengths are enough.
# KEYS: the copy, each set of open logs, then the stream of each log. ARGV: the copy's lifetime in seconds,
# the number of sets, and whether to give up, with false, if a log is open that is not among the keys.
FREEZE = _script("""
local lengths, unmeasured = {}, 0
for i = 4, 3 + ARGV[3] do unmeasured = unmeasured + redis.call('SCARD', KEYS[i]) end
for i = 4 + ARGV[3], #KEYS do
  lengths[#lengths + 1] = redis.call('XLEN', KEYS[i])
  if lengths[#lengths] > 0 then unmeasured = unmeasured - 1 end
end
if unmeasured > 0 and ARGV[4] == '1' then return false end
redis.call('COPY', records, KEYS[3])
redis.call('EXPIRE', KEYS[3], ARGV[2])
return lengths
""")
