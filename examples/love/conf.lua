function love.conf(t)
  t.window.title, t.window.width, t.window.height = "Treewright guards", 720, 480
  t.modules.audio, t.modules.sound, t.modules.joystick = false, false, false
end
