-- The `always` rules. They are tested as each tick ends, if `Tree.on_broken_rule` is there to be told.
local function test_rule(agent, rule)
  local ok, outcome = xpcall(function() return rule.test(agent) end, _rt.locate)
  if ok and outcome then return nil end
  local failure = { cause = "this should always be true: " .. rule.text, line = 0 }
  if not ok then failure = caught(outcome) end
  if not failure then return nil end
  failure.node, failure.field, failure.rule, failure.raised = rule.root, rule.field, rule.text, not ok
  return explain(_rt, failure)
end

function _rt.with_rules(run, rules)
  return function(agent, carried)
    local status = run(agent, carried)
    local report = _rt.Tree.on_broken_rule
    for position = 1, report and #rules or 0 do
      if agent[1] == "stopping" then break end
      local rule = rules[position]
      local failure = test_rule(agent, rule)
      local earlier = agent.broken_rules and agent.broken_rules[rule.key]
      local state = failure and (failure.raised and "raised" or "false")
      if state ~= earlier then
        agent.broken_rules = agent.broken_rules or {}
        agent.broken_rules[rule.key] = state
        if failure then report(agent, failure) end
      end
    end
    return status
  end
end
