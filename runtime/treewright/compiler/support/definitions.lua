---@alias treewright.Status "success"|"failure"|"running"

---@class treewright.Options
---@field seed? integer # For `random`. Agents without one all differ.
---@field shared? table # What scripts see as `shared`.
---@field restore? table # What `save` gave.
---@field decode? fun(data: any): any # Turns what `encode` gave back into the game's object.

---@class treewright.Tree
---@field name string
---@field nodes { id: string, name: string, type: string }[]
---@field bound table<string, string> # The kind of each type that the game must bind.
---@field crowd fun(options?: treewright.CrowdOptions): treewright.Crowd # Makes a crowd, for agents of any trees.

---@class treewright.Failure
---@field message string
---@field tree string
---@field id? string
---@field name? string
---@field field? string
---@field line? integer
---@field cause any # What the script raised.
---@field traceback? string # The stack where it arose, if the host has `debug`.

---@class treewright.Children
---@field count integer
---@field tick fun(i: integer): treewright.Status
---@field abort fun(i: integer)

---@class treewright.Agent
---@field bb table # The blackboard.
---@field dt number # This tick's seconds.
---@field now number # The sum of all ticks' seconds.
---@field failure? treewright.Failure # Set after an error.
local Agent = {}

--- Runs the tree. Raises a script's error, after the clean-up.
---@param dt? number # Seconds since the last tick.
---@return treewright.Status
function Agent:tick(dt) end

--- Queues an event.
---@param name string
---@param data? any
---@param delay? number # Seconds.
function Agent:send(name, data, delay) end

--- The data of this tick's last such event (`true` if that is nil), or nil.
---@param name string
---@return any
function Agent:event(name) end

--- The data of all of this tick's such events.
---@param name string
---@return any[]
function Agent:events(name) end

--- Asks the game for something.
---@param name string
---@param data? any
function Agent:request(name, data) end

--- Returns and clears what the tree has asked for.
---@return { name: string, data: any }[]
function Agent:requests() end

--- Like `math.random`, but the agent's own.
---@param m? integer
---@param n? integer
---@return number
function Agent:random(m, n) end

--- Aborts all that is live. The blackboard, gates and waiting events are kept.
function Agent:stop() end

--- The live nodes, as places in the tree's `nodes`.
---@return integer[]
function Agent:live() end

--- A plain table to go on from, with the option `restore`.
---@param options? { encode?: (fun(value: any): any), keep?: (fun(value: any): any) }|fun(value: any): any # A function is `keep`.
---@return table
function Agent:save(options) end

--- Whether the agent is in mid-tick, as while one of its scripts has yielded.
---@return boolean
function Agent:busy() end

--- Ends a tick whose coroutine will never be resumed. Every live node gets its on_exit.
function Agent:abandon() end

--- Aborts all that is live, and makes the agent as new.
---@param owner any
---@param options? { seed?: integer, blackboard?: table, params?: table, shared?: table, actions?: table }
function Agent:reset(owner, options) end

--- Moves the running agent to another export, or to a roster's row. In mid-tick it waits for the tick's end.
---@param tree treewright.Tree
function Agent:reload(tree) end

---@class treewright.CrowdOptions
---@field on_error? fun(agent: treewright.Agent, message: string)
---@field budget? number # The most ticks in one call or, with `clock`, the most time.
---@field clock? fun(): number
---@field sleep? boolean # False keeps every agent awake.

---@class treewright.Crowd
---@field add fun(self: treewright.Crowd, agent: treewright.Agent, options?: { every?: number }) # Again, to change its rate.
---@field remove fun(self: treewright.Crowd, agent: treewright.Agent)
---@field tick fun(self: treewright.Crowd, dt?: number) # Ticks the agents that are due.
---@field agents fun(self: treewright.Crowd): treewright.Agent[]
---@field busy fun(self: treewright.Crowd): boolean # Whether a call of `tick` is under way.
---@field abandon fun(self: treewright.Crowd) # Ends a call whose coroutine will never be resumed.
