<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A transition joins two states of one state machine.</source>
      <translation>转换只能连接同一状态机的两个状态。</translation>
    </message>
    <message>
      <source>Actual size</source>
      <translation>实际大小</translation>
    </message>
    <message>
      <source>Add a frame</source>
      <translation>添加分组框</translation>
    </message>
    <message>
      <source>Add a node after…</source>
      <translation>在其后添加节点…</translation>
    </message>
    <message>
      <source>Add a node…</source>
      <translation>添加节点…</translation>
    </message>
    <message>
      <source>Add a note</source>
      <translation>添加便签</translation>
    </message>
    <message>
      <source>Add a transition…</source>
      <translation>添加转换…</translation>
    </message>
    <message>
      <source>Add node</source>
      <translation>添加节点</translation>
    </message>
    <message>
      <source>After {node}</source>
      <translation>在 {node} 之后</translation>
    </message>
    <message>
      <source>An event, success or failure, and/or: if CONDITION</source>
      <translation>事件名、success 或 failure，可加：if 条件</translation>
    </message>
    <message>
      <source>Animation</source>
      <translation>动画</translation>
    </message>
    <message>
      <source>Any state</source>
      <translation>任意状态</translation>
    </message>
    <message>
      <source>Before {node}</source>
      <translation>在 {node} 之前</translation>
    </message>
    <message>
      <source>Blue</source>
      <translation>蓝方</translation>
    </message>
    <message>
      <source>Change direction</source>
      <translation>更改方向</translation>
    </message>
    <message>
      <source>Change the type to</source>
      <translation>将类型改为</translation>
    </message>
    <message>
      <source>Change the type…</source>
      <translation>更改类型…</translation>
    </message>
    <message>
      <source>Change type</source>
      <translation>更改类型</translation>
    </message>
    <message>
      <source>Child of {node}</source>
      <translation>作为 {node} 的子节点</translation>
    </message>
    <message>
      <source>Click to add a child, or drag to connect one</source>
      <translation>单击添加子节点，或拖动以连接</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Cut</source>
      <translation>剪切</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Detach</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>Detached node</source>
      <translation>游离节点</translation>
    </message>
    <message>
      <source>Detached: saved, but never run</source>
      <translation>游离：会保存，但不会运行</translation>
    </message>
    <message>
      <source>Disabled</source>
      <translation>已禁用</translation>
    </message>
    <message>
      <source>Drag a node here from the palette,</source>
      <translation>从节点库把节点拖到这里，</translation>
    </message>
    <message>
      <source>Drag to a state to add a transition from any state</source>
      <translation>拖到某个状态，添加来自任意状态的转换</translation>
    </message>
    <message>
      <source>Drag to another state to add a transition</source>
      <translation>拖到另一个状态以添加转换</translation>
    </message>
    <message>
      <source>Drag to the state that the machine starts in</source>
      <translation>拖到状态机的初始状态</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>创建副本</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Edit frame</source>
      <translation>编辑分组框</translation>
    </message>
    <message>
      <source>Export a picture</source>
      <translation>导出图片</translation>
    </message>
    <message>
      <source>Export a picture…</source>
      <translation>导出图片…</translation>
    </message>
    <message>
      <source>Failure</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Filter nodes</source>
      <translation>筛选节点</translation>
    </message>
    <message>
      <source>Final state</source>
      <translation>终止状态</translation>
    </message>
    <message>
      <source>Find in this tree</source>
      <translation>在此行为树中查找</translation>
    </message>
    <message>
      <source>Find next</source>
      <translation>查找下一个</translation>
    </message>
    <message>
      <source>Find previous</source>
      <translation>查找上一个</translation>
    </message>
    <message>
      <source>Fit the selection</source>
      <translation>缩放到所选内容</translation>
    </message>
    <message>
      <source>Fit the tree</source>
      <translation>显示整棵树</translation>
    </message>
    <message>
      <source>Fold or unfold</source>
      <translation>折叠或展开</translation>
    </message>
    <message>
      <source>Green</source>
      <translation>绿色</translation>
    </message>
    <message>
      <source>Grey</source>
      <translation>灰色</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>分组</translation>
    </message>
    <message>
      <source>Grow to the right</source>
      <translation>向右展开</translation>
    </message>
    <message>
      <source>Hide or show all panels</source>
      <translation>隐藏或显示所有面板</translation>
    </message>
    <message>
      <source>Insert above {node}</source>
      <translation>插入到 {node} 之上</translation>
    </message>
    <message>
      <source>Insert node</source>
      <translation>插入节点</translation>
    </message>
    <message>
      <source>Interrupted</source>
      <translation>已中止</translation>
    </message>
    <message>
      <source>Into a neighbour</source>
      <translation>移入相邻节点</translation>
    </message>
    <message>
      <source>Let go on a state, or on empty space for a new one</source>
      <translation>在状态上松开，或在空白处松开以新建状态</translation>
    </message>
    <message>
      <source>Let go to add a node</source>
      <translation>松开以添加节点</translation>
    </message>
    <message>
      <source>Let go to detach</source>
      <translation>松开以断开连接</translation>
    </message>
    <message>
      <source>Make it the root</source>
      <translation>设为根节点</translation>
    </message>
    <message>
      <source>Minimap</source>
      <translation>小地图</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Neither neighbour has room for a child.</source>
      <translation>相邻节点都不能再添加子节点。</translation>
    </message>
    <message>
      <source>No match</source>
      <translation>无匹配</translation>
    </message>
    <message>
      <source>Nodes</source>
      <translation>节点库</translation>
    </message>
    <message>
      <source>Nothing matches.</source>
      <translation>没有匹配项。</translation>
    </message>
    <message>
      <source>Only a node with room for a child can go on this wire.</source>
      <translation>只有还能添加子节点的节点才能插入这条连线。</translation>
    </message>
    <message>
      <source>Orange</source>
      <translation>橙色</translation>
    </message>
    <message>
      <source>Out of the parent</source>
      <translation>移出父节点</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Place by hand; Tidy brings the automatic layout back</source>
      <translation>手动摆放；“整理”可恢复自动布局</translation>
    </message>
    <message>
      <source>Purple</source>
      <translation>紫色</translation>
    </message>
    <message>
      <source>Put in “{frame}”</source>
      <translation>放入“{frame}”</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红方</translation>
    </message>
    <message>
      <source>Remove node</source>
      <translation>移除节点</translation>
    </message>
    <message>
      <source>Remove, keeping the children</source>
      <translation>移除并保留子节点</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>Reorder</source>
      <translation>调整顺序</translation>
    </message>
    <message>
      <source>Root of the tree</source>
      <translation>根节点</translation>
    </message>
    <message>
      <source>Run earlier</source>
      <translation>提前运行</translation>
    </message>
    <message>
      <source>Run later</source>
      <translation>推后运行</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>运行中</translation>
    </message>
    <message>
      <source>Runs only while this Lua expression is true</source>
      <translation>仅在此 Lua 表达式为真时运行</translation>
    </message>
    <message>
      <source>Runs {tree} as a subtree.</source>
      <translation>将 {tree} 作为子树运行。</translation>
    </message>
    <message>
      <source>Select a transition</source>
      <translation>选择转换</translation>
    </message>
    <message>
      <source>Select all</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Shift+Enter: after it</source>
      <translation>Shift+Enter：放在其后</translation>
    </message>
    <message>
      <source>Shift+Enter: new line</source>
      <translation>Shift+Enter：换行</translation>
    </message>
    <message>
      <source>Start in this state</source>
      <translation>设为初始状态</translation>
    </message>
    <message>
      <source>Start in {node}</source>
      <translation>从 {node} 开始</translation>
    </message>
    <message>
      <source>Start with a root</source>
      <translation>从根节点开始</translation>
    </message>
    <message>
      <source>Success</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>Take out of “{frame}”</source>
      <translation>移出“{frame}”</translation>
    </message>
    <message>
      <source>Teal</source>
      <translation>青色</translation>
    </message>
    <message>
      <source>There is no outer node that could take this one.</source>
      <translation>没有可以容纳此节点的外层节点。</translation>
    </message>
    <message>
      <source>This needs a whole number.</source>
      <translation>这里需要整数。</translation>
    </message>
    <message>
      <source>This only names the node. {cause}</source>
      <translation>这只会作为节点的名称。{cause}</translation>
    </message>
    <message>
      <source>This project</source>
      <translation>本项目</translation>
    </message>
    <message>
      <source>This state machine has no transitions yet.</source>
      <translation>此状态机还没有转换。</translation>
    </message>
    <message>
      <source>Tidy</source>
      <translation>整理</translation>
    </message>
    <message>
      <source>Tidy this branch</source>
      <translation>整理此分支</translation>
    </message>
    <message>
      <source>Transition from {node}</source>
      <translation>从 {node} 转换</translation>
    </message>
    <message>
      <source>Transition from {node} to</source>
      <translation>从 {node} 转换到</translation>
    </message>
    <message>
      <source>Transition to {node}</source>
      <translation>转换到 {node}</translation>
    </message>
    <message>
      <source>Trees</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>Type the precondition</source>
      <translation>输入前置条件</translation>
    </message>
    <message>
      <source>Type to search</source>
      <translation>输入以搜索</translation>
    </message>
    <message>
      <source>Unfold all</source>
      <translation>全部展开</translation>
    </message>
    <message>
      <source>Unknown type {name}</source>
      <translation>未知类型 {name}</translation>
    </message>
    <message>
      <source>Wrap</source>
      <translation>包裹</translation>
    </message>
    <message>
      <source>Wrap in</source>
      <translation>包裹于</translation>
    </message>
    <message>
      <source>Wrap in…</source>
      <translation>包裹于…</translation>
    </message>
    <message>
      <source>Wrote {file}</source>
      <translation>已写入 {file}</translation>
    </message>
    <message>
      <source>Yellow</source>
      <translation>黄色</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>failure</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>from any state</source>
      <translation>来自任意状态</translation>
    </message>
    <message>
      <source>if</source>
      <translation>若</translation>
    </message>
    <message>
      <source>no trigger</source>
      <translation>无触发条件</translation>
    </message>
    <message>
      <source>or just type its name, such as “selector”.</source>
      <translation>或直接输入名称，例如“selector”。</translation>
    </message>
    <message>
      <source>score</source>
      <translation>评分</translation>
    </message>
    <message>
      <source>start if</source>
      <translation>进入条件</translation>
    </message>
    <message>
      <source>success</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>{kind}, reactive</source>
      <translation>{kind}，响应式</translation>
    </message>
    <message>
      <source>{kind}, resuming</source>
      <translation>{kind}，续接式</translation>
    </message>
  </context>
</TS>
