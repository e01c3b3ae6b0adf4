-- The node files' tables, which serve the types that `actions` does not.
_rt.defined = {}
function _rt.define(run_file)
  local ok, result = xpcall(run_file, locate)
  if not ok then error(explain(_rt, caught(result)).message, 0) end
  overlay(_rt.defined, result)
end
