<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>(frozen)</source>
      <translation>（已冻结）</translation>
    </message>
    <message>
      <source>(gone)</source>
      <translation>（已消失）</translation>
    </message>
    <message>
      <source>A comma between digits is unclear. Write 1.5 for one number, or 1, 5 for two.</source>
      <translation>数字之间的逗号含义不明。一个数请写 1.5，两个数请写 1, 5。</translation>
    </message>
    <message>
      <source>A larger picture</source>
      <translation>放大画面</translation>
    </message>
    <message>
      <source>A recording</source>
      <translation>录像</translation>
    </message>
    <message>
      <source>Add a field, such as hp = 20</source>
      <translation>添加字段，例如 hp = 20</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>Agents</source>
      <translation>智能体列表</translation>
    </message>
    <message>
      <source>Attached to a game</source>
      <translation>已连接到游戏</translation>
    </message>
    <message>
      <source>Breakpoint: {agent} entered “{node}”.</source>
      <translation>断点：{agent} 进入了“{node}”。</translation>
    </message>
    <message>
      <source>Breakpoint: “{node}” failed for {agent}.</source>
      <translation>断点：{agent} 的“{node}”失败了。</translation>
    </message>
    <message>
      <source>Breakpoint: “{node}” succeeded for {agent}.</source>
      <translation>断点：{agent} 的“{node}”成功了。</translation>
    </message>
    <message>
      <source>Breakpoint: “{node}” was aborted for {agent}.</source>
      <translation>断点：{agent} 的“{node}”被中止了。</translation>
    </message>
    <message>
      <source>Choose one of its agents below.</source>
      <translation>请在下方选择一个智能体。</translation>
    </message>
    <message>
      <source>Do not run it</source>
      <translation>不运行</translation>
    </message>
    <message>
      <source>Doing</source>
      <translation>正在做</translation>
    </message>
    <message>
      <source>Dry run</source>
      <translation>空跑</translation>
    </message>
    <message>
      <source>Dry run this tree</source>
      <translation>空跑这棵行为树</translation>
    </message>
    <message>
      <source>Fails</source>
      <translation>返回失败</translation>
    </message>
    <message>
      <source>Faster</source>
      <translation>加速</translation>
    </message>
    <message>
      <source>Find an agent</source>
      <translation>查找智能体</translation>
    </message>
    <message>
      <source>Ignored a bad message: {detail}</source>
      <translation>已忽略一条错误的消息：{detail}</translation>
    </message>
    <message>
      <source>It has no picture. Drag along the timeline.</source>
      <translation>没有画面。请沿时间轴拖动。</translation>
    </message>
    <message>
      <source>Keep in the project</source>
      <translation>保留到项目</translation>
    </message>
    <message>
      <source>Keep the chosen agent in the middle</source>
      <translation>让选中的智能体保持居中</translation>
    </message>
    <message>
      <source>Keep the world's changes</source>
      <translation>保留对世界的修改</translation>
    </message>
    <message>
      <source>Keeps running</source>
      <translation>保持运行</translation>
    </message>
    <message>
      <source>Let it drive {role}</source>
      <translation>让它驱动 {role}</translation>
    </message>
    <message>
      <source>Let it drive…</source>
      <translation>让它驱动…</translation>
    </message>
    <message>
      <source>Let the tree drive {role}</source>
      <translation>让行为树驱动 {role}</translation>
    </message>
    <message>
      <source>Let this tree drive</source>
      <translation>让这棵行为树驱动</translation>
    </message>
    <message>
      <source>Log</source>
      <translation>日志</translation>
    </message>
    <message>
      <source>No world runs here. Give the answers that your game would give, then step.</source>
      <translation>这里没有世界在运行。请代替游戏给出回答，然后单步执行。</translation>
    </message>
    <message>
      <source>Open a tree to run it.</source>
      <translation>请先打开一棵行为树。</translation>
    </message>
    <message>
      <source>Overlays</source>
      <translation>叠加层</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>Play</source>
      <translation>播放</translation>
    </message>
    <message>
      <source>Pointer</source>
      <translation>指针</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Run this project's world?</source>
      <translation>运行这个项目的世界吗？</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>种子</translation>
    </message>
    <message>
      <source>Send mine</source>
      <translation>发送我的版本</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Show the whole world</source>
      <translation>显示整个世界</translation>
    </message>
    <message>
      <source>Slower</source>
      <translation>减速</translation>
    </message>
    <message>
      <source>Speed</source>
      <translation>速度</translation>
    </message>
    <message>
      <source>Start again</source>
      <translation>重新开始</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>Step</source>
      <translation>单步</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Succeeds</source>
      <translation>返回成功</translation>
    </message>
    <message>
      <source>The game runs another version of {trees} than the one you see.</source>
      <translation>游戏运行的 {trees} 与你看到的不是同一个版本。</translation>
    </message>
    <message>
      <source>The game's node types</source>
      <translation>游戏的节点类型</translation>
    </message>
    <message>
      <source>The old tree runs on, because the edit has an error: {error}</source>
      <translation>修改有错误，旧的行为树继续运行：{error}</translation>
    </message>
    <message>
      <source>The owner</source>
      <translation>宿主</translation>
    </message>
    <message>
      <source>The same seed and the same input give the same run</source>
      <translation>种子和输入相同，运行过程就相同</translation>
    </message>
    <message>
      <source>The world</source>
      <translation>世界画面</translation>
    </message>
    <message>
      <source>This project's world is a Python program:
{file}

Unlike a tree's scripts, it can do anything on this computer that you can. Run it only if you trust whoever wrote it.</source>
      <translation>这个项目的世界是一个 Python 程序：
{file}

与行为树的脚本不同，你在这台电脑上能做的事它都能做。只有信任它的作者时才运行。</translation>
    </message>
    <message>
      <source>This run has the old settings.</source>
      <translation>本次运行仍在使用旧设置。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Tree</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>Trust and run</source>
      <translation>信任并运行</translation>
    </message>
    <message>
      <source>What happened</source>
      <translation>发生了什么</translation>
    </message>
    <message>
      <source>What the pointer does in the world</source>
      <translation>指针在世界中的作用</translation>
    </message>
    <message>
      <source>With no world to play in, a tree runs alone and you answer for the game.</source>
      <translation>没有世界时，行为树单独运行，由你代替游戏回答。</translation>
    </message>
    <message>
      <source>Write it as field = value.</source>
      <translation>请写成 字段 = 值。</translation>
    </message>
    <message>
      <source>You have changed the world.</source>
      <translation>你修改了世界。</translation>
    </message>
    <message>
      <source>{role} (now {tree})</source>
      <translation>{role}（当前为 {tree}）</translation>
    </message>
    <message>
      <source>{seconds:.1f} s ago</source>
      <translation>{seconds:.1f} 秒前</translation>
    </message>
    <message>
      <source>“{names}” has changed both here and in Settings. Keep this one, or Reset for the other.</source>
      <translation>“{names}”在这里和设置中都被修改了。保留这里的修改，或重置以采用设置中的。</translation>
    </message>
    <message>
      <source>“{name}” is not known. Put text in quotes, or add the game's global to Settings &gt; Globals.</source>
      <translation>“{name}”未知。文本请加引号；游戏的全局变量请添加到 设置 &gt; 全局变量。</translation>
    </message>
    <message>
      <source>“{text}” is not a value in Lua: {cause}</source>
      <translation>“{text}”不是 Lua 的值：{cause}</translation>
    </message>
    <message>
      <source>“{tree}” drives nobody.</source>
      <translation>“{tree}”没有驱动任何角色。</translation>
    </message>
  </context>
</TS>
