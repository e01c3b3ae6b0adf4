// Runs a Lua file: node run.js fengari|wasmoon FILE
const [host, file] = process.argv.slice(2);

const hosts = {
  async fengari() {
    const { lua, lauxlib, lualib, to_luastring } = require("fengari");
    const state = lauxlib.luaL_newstate();
    lualib.luaL_openlibs(state);
    if (lauxlib.luaL_dofile(state, to_luastring(file))) throw new Error(lua.lua_tojsstring(state, -1));
  },
  async wasmoon() {
    const factory = new (require("wasmoon").LuaFactory)();
    await factory.mountFile("program.lua", require("fs").readFileSync(file));
    await (await factory.createEngine()).doFile("program.lua");
  },
};

hosts[host]().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
