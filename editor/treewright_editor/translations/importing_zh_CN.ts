<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A count of 0 never runs the child. behavior3js reads it as for ever.</source>
      <translation>次数为 0 时不运行子节点。behavior3js 把 0 当作无限次。</translation>
    </message>
    <message>
      <source>A later tree has the ID "{name}" too, and subtree nodes run that one.</source>
      <translation>后面有一棵行为树的 ID 也是“{name}”，子树节点运行的是那一棵。</translation>
    </message>
    <message>
      <source>A transition leads to the state "{name}", which is missing or disabled, so it is disabled.</source>
      <translation>一条转换指向的状态“{name}”缺失或已禁用，因此该转换已禁用。</translation>
    </message>
    <message>
      <source>Added to, with all that it held kept.</source>
      <translation>已添加内容，原有内容全部保留。</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>An event switched to the tree "{name}" here ({settings}). Rebuild that with on_event.</source>
      <translation>原来有一个事件在这里切换到行为树“{name}”（{settings}）。请用 on_event 重新搭建。</translation>
    </message>
    <message>
      <source>An import is still running.</source>
      <translation>上一次导入还在进行。</translation>
    </message>
    <message>
      <source>Children that still run when this ends are aborted. behaviac leaves them as they are.</source>
      <translation>它结束时，仍在运行的子节点会被中止。behaviac 不会处理它们。</translation>
    </message>
    <message>
      <source>Choose or make a folder for the imported project</source>
      <translation>为导入的项目选择或新建一个文件夹</translation>
    </message>
    <message>
      <source>Choose the folder to import</source>
      <translation>选择要导入的文件夹</translation>
    </message>
    <message>
      <source>Detached cards overlapped where they stood, so this branch has a new place.</source>
      <translation>未连接的卡片在原位置互相重叠，因此此分支换了位置。</translation>
    </message>
    <message>
      <source>For the game to bind</source>
      <translation>待游戏绑定</translation>
    </message>
    <message>
      <source>From {file} ({format}). Nodes: {nodes}.</source>
      <translation>来自 {file}（{format}），共 {nodes} 个节点。</translation>
    </message>
    <message>
      <source>Hundredths of a second</source>
      <translation>百分之一秒</translation>
    </message>
    <message>
      <source>If the child keeps running, this waits for it. behaviac runs it again in the same frame.</source>
      <translation>如果子节点仍在运行，它会等待。behaviac 则在同一帧内再次运行子节点。</translation>
    </message>
    <message>
      <source>Import</source>
      <translation>导入</translation>
    </message>
    <message>
      <source>Import a folder…</source>
      <translation>导入文件夹…</translation>
    </message>
    <message>
      <source>Import report</source>
      <translation>导入报告</translation>
    </message>
    <message>
      <source>Import: {text}</source>
      <translation>导入：{text}</translation>
    </message>
    <message>
      <source>Importing…</source>
      <translation>正在导入…</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>导入…</translation>
    </message>
    <message>
      <source>Into another folder…</source>
      <translation>放入其他文件夹…</translation>
    </message>
    <message>
      <source>Into this project</source>
      <translation>放入当前项目</translation>
    </message>
    <message>
      <source>Its cards overlapped where they stood, so the tree is laid out afresh.</source>
      <translation>节点在原位置上互相重叠，因此已重新排版。</translation>
    </message>
    <message>
      <source>Its predicates are now a precondition. Check that behaviac tested them on this kind of node.</source>
      <translation>它的 Predicate 附件现在是前置条件。请确认 behaviac 是否会在这类节点上检查它们。</translation>
    </message>
    <message>
      <source>Keep them</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Milliseconds</source>
      <translation>毫秒</translation>
    </message>
    <message>
      <source>New arguments: {names}</source>
      <translation>新增参数：{names}</translation>
    </message>
    <message>
      <source>Nothing has been imported yet. Use File › Import, or drop files on the window.</source>
      <translation>还没有导入任何内容。请使用“文件 › 导入”，或把文件拖到窗口上。</translation>
    </message>
    <message>
      <source>Nothing was imported</source>
      <translation>没有导入任何内容</translation>
    </message>
    <message>
      <source>Passed over: it holds no tree in a known format.</source>
      <translation>已跳过：其中没有已知格式的行为树。</translation>
    </message>
    <message>
      <source>Replace them</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Save the project first: an import adds types to it.</source>
      <translation>请先保存项目：导入会向其中添加类型。</translation>
    </message>
    <message>
      <source>Seconds</source>
      <translation>秒</translation>
    </message>
    <message>
      <source>States and transitions are nodes here, laid out afresh; x-position keeps each state's place.</source>
      <translation>状态和转换在这里都是节点，已重新排版；x-position 保留了各状态原来的位置。</translation>
    </message>
    <message>
      <source>The attachment {name} has no equivalent here. It had {settings}.</source>
      <translation>附件 {name} 在这里没有对应的功能。它的设置是 {settings}。</translation>
    </message>
    <message>
      <source>The attachment {name} is disabled, so it is left out. It had {settings}.</source>
      <translation>附件 {name} 已禁用，因此未转换。它的设置是 {settings}。</translation>
    </message>
    <message>
      <source>The branch {name} is missing or disabled, so this stands in for it.</source>
      <translation>分支 {name} 缺失或已禁用，因此由这个节点代替。</translation>
    </message>
    <message>
      <source>The expression is read as JavaScript, so its indexes are raised by 1 for Lua's lists.</source>
      <translation>表达式按 JavaScript 读取，因此下标已加 1，以适应 Lua 的列表。</translation>
    </message>
    <message>
      <source>The expression is read as Lua, whose lists start at 1. Check its indexes.</source>
      <translation>表达式按 Lua 读取，列表从 1 开始。请核对下标。</translation>
    </message>
    <message>
      <source>The file does not give the unit of time, so it is read as seconds. The import can set it.</source>
      <translation>文件没有给出时间单位，因此按秒读取。导入时可以指定单位。</translation>
    </message>
    <message>
      <source>The file has no node "{child}", so this stands in for it and fails.</source>
      <translation>文件中没有节点“{child}”，因此由这个总是失败的节点代替。</translation>
    </message>
    <message>
      <source>The file has no positions. If behavior3js dumped it, its children are backwards.</source>
      <translation>文件中没有位置信息。如果它由 behavior3js 导出，子节点的顺序是反的。</translation>
    </message>
    <message>
      <source>The file looks like a dump by behavior3js, which writes children backwards, so they are turned round. Check their order.</source>
      <translation>这个文件像是 behavior3js 导出的，它会把子节点倒序写出，因此已把顺序反转。请核对顺序。</translation>
    </message>
    <message>
      <source>The included file "{name}" was not found or cannot be read.</source>
      <translation>包含的文件“{name}”找不到或无法读取。</translation>
    </message>
    <message>
      <source>The instance "{name}" is read as shared.{name}, which the game must supply.</source>
      <translation>实例“{name}”读作 shared.{name}，需由游戏提供。</translation>
    </message>
    <message>
      <source>The name "{name}" is taken, so the game binds this type as "{instead}".</source>
      <translation>名称“{name}”已被占用，游戏需以“{instead}”绑定这个类型。</translation>
    </message>
    <message>
      <source>The node "{child}" is its own ancestor, so this stands in for it and fails.</source>
      <translation>节点“{child}”是它自己的祖先，因此由这个总是失败的节点代替。</translation>
    </message>
    <message>
      <source>The prefab "{name}" was not found or lacks this node, so only what this file holds is here.</source>
      <translation>预制体“{name}”找不到，或其中没有这个节点，因此这里只有本文件中的内容。</translation>
    </message>
    <message>
      <source>The project has a type "{name}" in Lua already, so this runs that and needs no binding.</source>
      <translation>项目中已有用 Lua 编写的类型“{name}”，因此此节点运行该类型，无需绑定。</translation>
    </message>
    <message>
      <source>The root is disabled, so this sequence stands above it.</source>
      <translation>根节点已禁用，因此在它上面加了这个顺序节点。</translation>
    </message>
    <message>
      <source>The setting {setting} is "{value}", which cannot be used, so it is now {instead}.</source>
      <translation>设置 {setting} 的值“{value}”无法使用，已改为 {instead}。</translation>
    </message>
    <message>
      <source>The subtree "{name}" comes round to calling itself, so this call is a type to bind.</source>
      <translation>子树“{name}”最终会调用自身，因此这次调用成为待绑定的类型。</translation>
    </message>
    <message>
      <source>The subtree "{name}" was not found or cannot be read, so it is a type to bind.</source>
      <translation>子树“{name}”找不到或无法读取，因此成为待绑定的类型。</translation>
    </message>
    <message>
      <source>The subtree is chosen as the game runs, so this is a type to bind.</source>
      <translation>子树在游戏运行时才选定，因此这里成为待绑定的类型。</translation>
    </message>
    <message>
      <source>The time is read as milliseconds. behavior3py reads it as seconds.</source>
      <translation>时间按毫秒读取。behavior3py 按秒读取。</translation>
    </message>
    <message>
      <source>The tree has no root, so it fails until you give it one.</source>
      <translation>这棵行为树没有根节点，添加根节点之前它总是失败。</translation>
    </message>
    <message>
      <source>The value of {setting} is not plain JSON, so it is written another way.</source>
      <translation>{setting} 的值不是普通的 JSON，已换一种写法。</translation>
    </message>
    <message>
      <source>The whole tree</source>
      <translation>整棵行为树</translation>
    </message>
    <message>
      <source>There is no Error status here, so this fails, and a selector above it goes on.</source>
      <translation>这里没有 Error 状态，因此它返回失败，上层的选择节点会继续执行。</translation>
    </message>
    <message>
      <source>These files are not UTF-8. Choose the encoding in which their lines read correctly.</source>
      <translation>这些文件不是 UTF-8 编码。请选择能正确显示其内容的编码。</translation>
    </message>
    <message>
      <source>These settings have no effect here: {settings}.</source>
      <translation>这些设置在这里不起作用：{settings}。</translation>
    </message>
    <message>
      <source>These trees exist already:</source>
      <translation>这些行为树已经存在：</translation>
    </message>
    <message>
      <source>This branch is not connected to the root, so it is detached and never runs.</source>
      <translation>这个分支没有连到根节点，因此是游离分支，不会运行。</translation>
    </message>
    <message>
      <source>This exists already, and was kept.</source>
      <translation>它已经存在，已保留。</translation>
    </message>
    <message>
      <source>This is a copy of "{name}", with the changes that "{user}" makes to its nodes.</source>
      <translation>这是“{name}”的副本，包含“{user}”对其节点所做的修改。</translation>
    </message>
    <message>
      <source>This is taken to be Nav2's {name}.</source>
      <translation>已把它当作 Nav2 的 {name}。</translation>
    </message>
    <message>
      <source>This keeps its timer between visits. Nav2's does so only under a PipelineSequence.</source>
      <translation>它在两次进入之间保留计时。Nav2 只在 PipelineSequence 之下才如此。</translation>
    </message>
    <message>
      <source>This limits as in behavior3go. In behavior3js and behavior3py it never does.</source>
      <translation>它按 behavior3go 的方式限制次数。在 behavior3js 和 behavior3py 中它从不生效。</translation>
    </message>
    <message>
      <source>This project has its own {name}, so it is a type to bind and not the usual one.</source>
      <translation>该项目有自己的 {name}，因此它成为待绑定的类型，而不是通常的那个节点。</translation>
    </message>
    <message>
      <source>Trees imported: {trees}. Notes to look at: {notes}. Types to bind: {types}.</source>
      <translation>已导入 {trees} 棵行为树，{notes} 处需要查看，{types} 个类型待绑定。</translation>
    </message>
    <message>
      <source>When this is skipped it counts as {status}, which its parent may have treated otherwise.</source>
      <translation>它被跳过时算作 {status}，原来的父节点可能另有处理。</translation>
    </message>
    <message>
      <source>Where should the imported trees go?</source>
      <translation>把导入的行为树放在哪里？</translation>
    </message>
    <message>
      <source>Write "{source}" in Lua; until then it raises an error. It has {reason}.</source>
      <translation>请用 Lua 改写“{source}”，在此之前它会报错。原因：{reason}。</translation>
    </message>
    <message>
      <source>behavior3lua files do not say what unit their times are in. Which does your game use?</source>
      <translation>behavior3lua 文件没有说明时间单位。你的游戏使用哪一种？</translation>
    </message>
    <message>
      <source>{names}: read from the blackboard. If the host defines this as an enum, give it that value.</source>
      <translation>{names}：从黑板读取。如果宿主程序把它定义为枚举，请为它赋上相应的值。</translation>
    </message>
    <message>
      <source>{name} changes an argument, which Lua cannot do for numbers, text or booleans.</source>
      <translation>{name} 会修改传入的参数，而 Lua 无法这样修改数字、文本或布尔值。</translation>
    </message>
    <message>
      <source>{name} has too few children to run, so it is an action that ends in {status}.</source>
      <translation>{name} 的子节点不足，无法运行，因此改为一个结果为 {status} 的动作。</translation>
    </message>
    <message>
      <source>{name} needs something that only its own runtime has, so it is a type to bind.</source>
      <translation>{name} 依赖其原运行时才有的功能，因此成为待绑定的类型。</translation>
    </message>
    <message>
      <source>{name} never runs this child, so it is detached.</source>
      <translation>{name} 从不运行这个子节点，因此它成为游离分支。</translation>
    </message>
  </context>
</TS>
