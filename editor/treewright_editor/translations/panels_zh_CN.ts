<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A Lua file that stands in for the game in the preview</source>
      <translation>预览时代替游戏的 Lua 文件</translation>
    </message>
    <message>
      <source>A heavier child tends to go first.</source>
      <translation>权重越大，越可能先被尝试。</translation>
    </message>
    <message>
      <source>A name, or FILE.py:CLASS</source>
      <translation>名称，或 FILE.py:CLASS</translation>
    </message>
    <message>
      <source>A type is a node of your own that appears in the palette.</source>
      <translation>类型就是自定义的节点，会出现在节点库中。</translation>
    </message>
    <message>
      <source>A type's name cannot start with “x-”.</source>
      <translation>类型名不能以“x-”开头。</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>动作</translation>
    </message>
    <message>
      <source>Add a transition</source>
      <translation>添加转换</translation>
    </message>
    <message>
      <source>Add an argument</source>
      <translation>添加参数</translation>
    </message>
    <message>
      <source>Add an argument…</source>
      <translation>添加参数…</translation>
    </message>
    <message>
      <source>Add argument</source>
      <translation>添加参数</translation>
    </message>
    <message>
      <source>Add driver</source>
      <translation>添加驱动</translation>
    </message>
    <message>
      <source>Add event</source>
      <translation>添加事件</translation>
    </message>
    <message>
      <source>Add field</source>
      <translation>添加字段</translation>
    </message>
    <message>
      <source>Add handler</source>
      <translation>添加事件处理</translation>
    </message>
    <message>
      <source>Add key</source>
      <translation>添加键</translation>
    </message>
    <message>
      <source>Add method</source>
      <translation>添加方法</translation>
    </message>
    <message>
      <source>Add module</source>
      <translation>添加模块</translation>
    </message>
    <message>
      <source>Add parameter</source>
      <translation>添加树参数</translation>
    </message>
    <message>
      <source>Add setting</source>
      <translation>添加设置</translation>
    </message>
    <message>
      <source>Add this key to the blackboard</source>
      <translation>把这个键加入黑板</translation>
    </message>
    <message>
      <source>All are filtered out.</source>
      <translation>全部已被筛除。</translation>
    </message>
    <message>
      <source>Any state</source>
      <translation>任意状态</translation>
    </message>
    <message>
      <source>Anything</source>
      <translation>任意值</translation>
    </message>
    <message>
      <source>Apply</source>
      <translation>应用</translation>
    </message>
    <message>
      <source>Arguments</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Arguments in braces are filled in</source>
      <translation>花括号中的参数会被替换为实际值</translation>
    </message>
    <message>
      <source>At any time</source>
      <translation>随时</translation>
    </message>
    <message>
      <source>Blackboard</source>
      <translation>黑板</translation>
    </message>
    <message>
      <source>Blackboard key</source>
      <translation>黑板键</translation>
    </message>
    <message>
      <source>Cannot export: {reason}</source>
      <translation>无法导出：{reason}</translation>
    </message>
    <message>
      <source>Caption</source>
      <translation>卡片文字</translation>
    </message>
    <message>
      <source>Category</source>
      <translation>分类</translation>
    </message>
    <message>
      <source>Change the key or the value first.</source>
      <translation>请先修改键或值。</translation>
    </message>
    <message>
      <source>Checks use all of these, and the preview {version}.</source>
      <translation>检查会用到所有这些版本，预览使用 {version}。</translation>
    </message>
    <message>
      <source>Choice</source>
      <translation>选项</translation>
    </message>
    <message>
      <source>Choices</source>
      <translation>可选值</translation>
    </message>
    <message>
      <source>Condition</source>
      <translation>条件</translation>
    </message>
    <message>
      <source>Control</source>
      <translation>控制</translation>
    </message>
    <message>
      <source>Copy all</source>
      <translation>全部复制</translation>
    </message>
    <message>
      <source>Count from</source>
      <translation>计数时机</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Default</source>
      <translation>默认值</translation>
    </message>
    <message>
      <source>Drivers</source>
      <translation>驱动</translation>
    </message>
    <message>
      <source>Drop</source>
      <translation>丢弃</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>创建副本</translation>
    </message>
    <message>
      <source>Each save also exports the project's trees to this folder.</source>
      <translation>每次保存时，也把项目的行为树导出到此文件夹。</translation>
    </message>
    <message>
      <source>Edit its type</source>
      <translation>编辑其类型</translation>
    </message>
    <message>
      <source>Edit name</source>
      <translation>编辑名称</translation>
    </message>
    <message>
      <source>Edit precondition</source>
      <translation>编辑前置条件</translation>
    </message>
    <message>
      <source>Edit project settings</source>
      <translation>编辑项目设置</translation>
    </message>
    <message>
      <source>Edit transition</source>
      <translation>编辑转换</translation>
    </message>
    <message>
      <source>Edit type</source>
      <translation>编辑类型</translation>
    </message>
    <message>
      <source>Edit {field}</source>
      <translation>编辑 {field}</translation>
    </message>
    <message>
      <source>Embedded file</source>
      <translation>内嵌文件</translation>
    </message>
    <message>
      <source>Enabled</source>
      <translation>启用</translation>
    </message>
    <message>
      <source>Event</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>Events</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>Export on save</source>
      <translation>保存时导出</translation>
    </message>
    <message>
      <source>Failures</source>
      <translation>失败数</translation>
    </message>
    <message>
      <source>Final: its result ends the machine</source>
      <translation>终止状态：其结果会结束状态机</translation>
    </message>
    <message>
      <source>Find uses</source>
      <translation>查找引用</translation>
    </message>
    <message>
      <source>Fixed value</source>
      <translation>固定值</translation>
    </message>
    <message>
      <source>From</source>
      <translation>从</translation>
    </message>
    <message>
      <source>Game's module</source>
      <translation>游戏的模块</translation>
    </message>
    <message>
      <source>Give the state machine a state first.</source>
      <translation>请先给状态机添加状态。</translation>
    </message>
    <message>
      <source>Globals</source>
      <translation>全局变量</translation>
    </message>
    <message>
      <source>Handlers</source>
      <translation>事件处理</translation>
    </message>
    <message>
      <source>Help</source>
      <translation>帮助</translation>
    </message>
    <message>
      <source>Icon</source>
      <translation>图标</translation>
    </message>
    <message>
      <source>Inspector</source>
      <translation>属性</translation>
    </message>
    <message>
      <source>Its name, as in args.name:</source>
      <translation>参数名，即 args.name 中的 name：</translation>
    </message>
    <message>
      <source>Keep testing while the node runs</source>
      <translation>节点运行期间持续检查</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>键</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>种类</translation>
    </message>
    <message>
      <source>Leave</source>
      <translation>离开时机</translation>
    </message>
    <message>
      <source>Leave theirs</source>
      <translation>保留它们的</translation>
    </message>
    <message>
      <source>Lua expression</source>
      <translation>Lua 表达式</translation>
    </message>
    <message>
      <source>Make a type</source>
      <translation>创建类型</translation>
    </message>
    <message>
      <source>Make this a type…</source>
      <translation>转为类型…</translation>
    </message>
    <message>
      <source>Margin</source>
      <translation>领先幅度</translation>
    </message>
    <message>
      <source>Match case</source>
      <translation>区分大小写</translation>
    </message>
    <message>
      <source>May still mean {name}</source>
      <translation>可能仍指 {name}</translation>
    </message>
    <message>
      <source>Mend</source>
      <translation>修复</translation>
    </message>
    <message>
      <source>Modules</source>
      <translation>模块</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>Must always be given</source>
      <translation>必须提供</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Names, scripts, arguments and notes, in every tree and type.</source>
      <translation>在所有行为树和类型中搜索名称、脚本、参数和备注。</translation>
    </message>
    <message>
      <source>New name:</source>
      <translation>新名称：</translation>
    </message>
    <message>
      <source>New type</source>
      <translation>新建类型</translation>
    </message>
    <message>
      <source>Next problem</source>
      <translation>下一个问题</translation>
    </message>
    <message>
      <source>No keys yet</source>
      <translation>还没有键</translation>
    </message>
    <message>
      <source>No problems.</source>
      <translation>没有问题。</translation>
    </message>
    <message>
      <source>Nodes of the type “{name}” would be left with an error: {count}.</source>
      <translation>有 {count} 个“{name}”类型的节点将因此出错。</translation>
    </message>
    <message>
      <source>Note</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Nothing found.</source>
      <translation>没有找到。</translation>
    </message>
    <message>
      <source>Number</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>On enter</source>
      <translation>进入时</translation>
    </message>
    <message>
      <source>On event</source>
      <translation>事件触发</translation>
    </message>
    <message>
      <source>On exit</source>
      <translation>退出时</translation>
    </message>
    <message>
      <source>Open a tree first.</source>
      <translation>请先打开一棵行为树。</translation>
    </message>
    <message>
      <source>Open a tree to see its problems.</source>
      <translation>打开一棵树以查看它的问题。</translation>
    </message>
    <message>
      <source>Open this tree</source>
      <translation>打开这棵行为树</translation>
    </message>
    <message>
      <source>Otherwise it is tested only when the node starts.</source>
      <translation>否则只在节点开始时检查。</translation>
    </message>
    <message>
      <source>Owner's fields</source>
      <translation>宿主的字段</translation>
    </message>
    <message>
      <source>Owner's methods</source>
      <translation>宿主的方法</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>树参数</translation>
    </message>
    <message>
      <source>Precondition</source>
      <translation>前置条件</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Previous problem</source>
      <translation>上一个问题</translation>
    </message>
    <message>
      <source>Problems</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Project settings</source>
      <translation>项目设置</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Reactive</source>
      <translation>每帧重评</translation>
    </message>
    <message>
      <source>Refresh</source>
      <translation>刷新</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove this transition</source>
      <translation>移除此转换</translation>
    </message>
    <message>
      <source>Remove type</source>
      <translation>移除类型</translation>
    </message>
    <message>
      <source>Rename argument</source>
      <translation>重命名参数</translation>
    </message>
    <message>
      <source>Rename event</source>
      <translation>重命名事件</translation>
    </message>
    <message>
      <source>Rename in every tree</source>
      <translation>在所有行为树中重命名</translation>
    </message>
    <message>
      <source>Rename key</source>
      <translation>重命名键</translation>
    </message>
    <message>
      <source>Rename member</source>
      <translation>重命名成员</translation>
    </message>
    <message>
      <source>Rename module</source>
      <translation>重命名模块</translation>
    </message>
    <message>
      <source>Rename parameter</source>
      <translation>重命名树参数</translation>
    </message>
    <message>
      <source>Rename tree</source>
      <translation>重命名行为树</translation>
    </message>
    <message>
      <source>Rename tree…</source>
      <translation>重命名行为树…</translation>
    </message>
    <message>
      <source>Rename type</source>
      <translation>重命名类型</translation>
    </message>
    <message>
      <source>Rename type…</source>
      <translation>重命名类型…</translation>
    </message>
    <message>
      <source>Renamed. If the game or the world sends or hears “{old}”, it must now use “{new}”.</source>
      <translation>已重命名。如果游戏或世界发送或接收“{old}”，现在必须改用“{new}”。</translation>
    </message>
    <message>
      <source>Renamed. Places that may still mean “{name}”, and need your eye: {count}. See Search.</source>
      <translation>已重命名。有 {count} 处可能仍指“{name}”，需要你确认，见“搜索”。</translation>
    </message>
    <message>
      <source>Renamed. The game and the stubs must now bind “{name}”.</source>
      <translation>已重命名。游戏和桩文件现在需要绑定“{name}”。</translation>
    </message>
    <message>
      <source>Request</source>
      <translation>请求</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>恢复状态</translation>
    </message>
    <message>
      <source>Score</source>
      <translation>评分</translation>
    </message>
    <message>
      <source>Score every</source>
      <translation>评分间隔</translation>
    </message>
    <message>
      <source>Scripts that run for an event before the root does, whatever else is running.</source>
      <translation>事件到来时先于根节点运行的脚本，与当前在运行什么无关。</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>搜索</translation>
    </message>
    <message>
      <source>Search again</source>
      <translation>重新搜索</translation>
    </message>
    <message>
      <source>Search the project</source>
      <translation>搜索项目</translation>
    </message>
    <message>
      <source>Seconds</source>
      <translation>秒</translation>
    </message>
    <message>
      <source>Select a node to edit it.</source>
      <translation>选择一个节点来编辑。</translation>
    </message>
    <message>
      <source>Settings</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Show errors</source>
      <translation>显示错误</translation>
    </message>
    <message>
      <source>Show the exported Lua</source>
      <translation>显示导出的 Lua</translation>
    </message>
    <message>
      <source>Show them</source>
      <translation>显示它们</translation>
    </message>
    <message>
      <source>Show warnings</source>
      <translation>显示警告</translation>
    </message>
    <message>
      <source>Store in</source>
      <translation>存入</translation>
    </message>
    <message>
      <source>Stubs</source>
      <translation>桩文件</translation>
    </message>
    <message>
      <source>Successes</source>
      <translation>成功数</translation>
    </message>
    <message>
      <source>Takes</source>
      <translation>形参</translation>
    </message>
    <message>
      <source>Test</source>
      <translation>判断</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>The encoding of the module's file</source>
      <translation>模块文件的编码</translation>
    </message>
    <message>
      <source>The first that matches is taken.</source>
      <translation>采用第一个匹配的转换。</translation>
    </message>
    <message>
      <source>The game's Lua</source>
      <translation>游戏的 Lua 版本</translation>
    </message>
    <message>
      <source>The game's own, so that checks know them</source>
      <translation>游戏自带的全局变量，供检查识别</translation>
    </message>
    <message>
      <source>The new type's name:</source>
      <translation>新类型的名称：</translation>
    </message>
    <message>
      <source>The node runs only while this holds.</source>
      <translation>仅当此条件成立时节点才运行。</translation>
    </message>
    <message>
      <source>The project has changed since</source>
      <translation>项目在此之后已有改动</translation>
    </message>
    <message>
      <source>Then do</source>
      <translation>然后执行</translation>
    </message>
    <message>
      <source>These could not be read, and were left as they are: {files}</source>
      <translation>以下文件无法读取，保持原样：{files}</translation>
    </message>
    <message>
      <source>This file is for a text editor. Its path and line are on the clipboard.</source>
      <translation>此文件需用文本编辑器打开。它的路径和行号已复制到剪贴板。</translation>
    </message>
    <message>
      <source>This is the last Lua that worked.</source>
      <translation>这是最近一次成功导出的 Lua。</translation>
    </message>
    <message>
      <source>This tree is in no project.</source>
      <translation>这棵行为树不属于任何项目。</translation>
    </message>
    <message>
      <source>This tree is large, so its Lua is made only when you ask.</source>
      <translation>这棵行为树较大，只在你要求时才生成 Lua。</translation>
    </message>
    <message>
      <source>Times</source>
      <translation>次数</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To</source>
      <translation>到</translation>
    </message>
    <message>
      <source>Transitions</source>
      <translation>转换</translation>
    </message>
    <message>
      <source>Tree</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>Trees that do not share this tree's blackboard also have a key “{key}”: {trees}. Rename theirs too?</source>
      <translation>与这棵行为树不共用黑板的行为树也有键“{key}”：{trees}。要一并重命名吗？</translation>
    </message>
    <message>
      <source>True or false</source>
      <translation>真或假</translation>
    </message>
    <message>
      <source>Try it earlier</source>
      <translation>提前尝试</translation>
    </message>
    <message>
      <source>Try it later</source>
      <translation>推后尝试</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Types</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Types belong to a project, and this tree is in none.</source>
      <translation>类型属于项目，而这棵行为树不在任何项目中。</translation>
    </message>
    <message>
      <source>Update</source>
      <translation>每帧更新</translation>
    </message>
    <message>
      <source>Updated {count} files.</source>
      <translation>已更新 {count} 个文件。</translation>
    </message>
    <message>
      <source>Use a fixed value, a field or Lua</source>
      <translation>使用固定值、字段或 Lua</translation>
    </message>
    <message>
      <source>Uses of {name}</source>
      <translation>{name} 的引用</translation>
    </message>
    <message>
      <source>Usual</source>
      <translation>默认</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>What a subtree node or the game can set for this tree. Scripts read it as params.name.</source>
      <translation>子树节点或游戏可以为这棵行为树设置的值。脚本通过 params.name 读取。</translation>
    </message>
    <message>
      <source>What each agent remembers, and the values that it starts with. Scripts read it as bb.name.</source>
      <translation>每个智能体记住的内容及其初始值。脚本通过 bb.name 读取。</translation>
    </message>
    <message>
      <source>What files and the game call it</source>
      <translation>文件和游戏中使用的名称</translation>
    </message>
    <message>
      <source>What the palette calls it</source>
      <translation>节点库中显示的名称</translation>
    </message>
    <message>
      <source>What this tree is for</source>
      <translation>这棵行为树的用途</translation>
    </message>
    <message>
      <source>When</source>
      <translation>条件</translation>
    </message>
    <message>
      <source>When it fails</source>
      <translation>失败时</translation>
    </message>
    <message>
      <source>When it succeeds</source>
      <translation>成功时</translation>
    </message>
    <message>
      <source>Whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>With no scripts, this type is bound by the game.</source>
      <translation>此类型没有脚本，由游戏绑定。</translation>
    </message>
    <message>
      <source>World</source>
      <translation>世界</translation>
    </message>
    <message>
      <source>World settings</source>
      <translation>世界设置</translation>
    </message>
    <message>
      <source>failure</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>least</source>
      <translation>最小</translation>
    </message>
    <message>
      <source>most</source>
      <translation>最大</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>off</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>optional</source>
      <translation>可选</translation>
    </message>
    <message>
      <source>required</source>
      <translation>必填</translation>
    </message>
    <message>
      <source>success</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>{count} found</source>
      <translation>找到 {count} 处</translation>
    </message>
    <message>
      <source>{count} lines. Click one to select its node.</source>
      <translation>共 {count} 行。点击一行可选中其节点。</translation>
    </message>
    <message>
      <source>{count} selected; this is the last.</source>
      <translation>已选 {count} 个；这是最后选中的一个。</translation>
    </message>
    <message>
      <source>{count} unreadable</source>
      <translation>{count} 个无法读取</translation>
    </message>
  </context>
</TS>
