<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source> (line {line}, column {column})</source>
      <translation>（第 {line} 行，第 {column} 列）</translation>
    </message>
    <message>
      <source>A node cannot be dropped on a wire of its own branch.</source>
      <translation>节点不能放到它自己分支的连线上。</translation>
    </message>
    <message>
      <source>A node cannot be its own child.</source>
      <translation>节点不能成为自己的子节点。</translation>
    </message>
    <message>
      <source>A script or text can be at most {limit} KB.</source>
      <translation>脚本或文本最大为 {limit} KB。</translation>
    </message>
    <message>
      <source>A transition joins two states of one state machine.</source>
      <translation>转换只能连接同一状态机的两个状态。</translation>
    </message>
    <message>
      <source>A tree can be at most {limit} levels deep.</source>
      <translation>行为树最多 {limit} 层。</translation>
    </message>
    <message>
      <source>A tree can have at most {limit} nodes.</source>
      <translation>行为树最多 {limit} 个节点。</translation>
    </message>
    <message>
      <source>Add frame</source>
      <translation>添加分组框</translation>
    </message>
    <message>
      <source>Add node</source>
      <translation>添加节点</translation>
    </message>
    <message>
      <source>Add note</source>
      <translation>添加便签</translation>
    </message>
    <message>
      <source>Add transition</source>
      <translation>添加转换</translation>
    </message>
    <message>
      <source>Arrange</source>
      <translation>排列</translation>
    </message>
    <message>
      <source>Change direction</source>
      <translation>更改方向</translation>
    </message>
    <message>
      <source>Change type</source>
      <translation>更改类型</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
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
      <source>Delete transition</source>
      <translation>删除转换</translation>
    </message>
    <message>
      <source>Detach</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>Disable</source>
      <translation>禁用</translation>
    </message>
    <message>
      <source>Discard changes</source>
      <translation>放弃更改</translation>
    </message>
    <message>
      <source>Duplicate</source>
      <translation>创建副本</translation>
    </message>
    <message>
      <source>Edit frame</source>
      <translation>编辑分组框</translation>
    </message>
    <message>
      <source>Edit transition</source>
      <translation>编辑转换</translation>
    </message>
    <message>
      <source>Edit {field}</source>
      <translation>编辑 {field}</translation>
    </message>
    <message>
      <source>Enable</source>
      <translation>启用</translation>
    </message>
    <message>
      <source>Extract subtree</source>
      <translation>提取子树</translation>
    </message>
    <message>
      <source>Fold</source>
      <translation>折叠</translation>
    </message>
    <message>
      <source>Inline subtree</source>
      <translation>内联子树</translation>
    </message>
    <message>
      <source>Insert node</source>
      <translation>插入节点</translation>
    </message>
    <message>
      <source>Make root</source>
      <translation>设为根节点</translation>
    </message>
    <message>
      <source>Merge</source>
      <translation>合并</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>New tree</source>
      <translation>新建行为树</translation>
    </message>
    <message>
      <source>Only nodes that have the same parent can be wrapped together.</source>
      <translation>只有父节点相同的节点才能一起包裹。</translation>
    </message>
    <message>
      <source>Only the children of one node can be reordered.</source>
      <translation>只能调整同一节点下子节点的顺序。</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Recover</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Remove node</source>
      <translation>移除节点</translation>
    </message>
    <message>
      <source>Rename tree</source>
      <translation>重命名行为树</translation>
    </message>
    <message>
      <source>Reorder</source>
      <translation>调整顺序</translation>
    </message>
    <message>
      <source>Reorder transitions</source>
      <translation>调整转换顺序</translation>
    </message>
    <message>
      <source>Save as</source>
      <translation>另存为</translation>
    </message>
    <message>
      <source>Select a node first.</source>
      <translation>请先选择一个节点。</translation>
    </message>
    <message>
      <source>Select a subtree node that names a tree.</source>
      <translation>请选择一个已指定行为树的子树节点。</translation>
    </message>
    <message>
      <source>That would make a cycle: {parent} is already below {child}.</source>
      <translation>这样会形成环：{parent} 已在 {child} 之下。</translation>
    </message>
    <message>
      <source>The clipboard cannot be pasted: {reason}</source>
      <translation>无法粘贴剪贴板的内容：{reason}</translation>
    </message>
    <message>
      <source>The clipboard holds no nodes.</source>
      <translation>剪贴板中没有节点。</translation>
    </message>
    <message>
      <source>The tree has no file yet.</source>
      <translation>这棵行为树还没有文件。</translation>
    </message>
    <message>
      <source>This project has no node type “{name}”.</source>
      <translation>本项目没有节点类型“{name}”。</translation>
    </message>
    <message>
      <source>This tree is in no project. Choose File &gt; New project to start one.</source>
      <translation>这棵行为树不属于任何项目。请选择“文件 &gt; 新建项目”。</translation>
    </message>
    <message>
      <source>Unfold</source>
      <translation>展开</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>未命名</translation>
    </message>
    <message>
      <source>Wrap</source>
      <translation>包裹</translation>
    </message>
    <message>
      <source>{file} already exists.</source>
      <translation>{file} 已存在。</translation>
    </message>
    <message>
      <source>{file} and {other} are one file, through a link. Rename it outside the editor.</source>
      <translation>{file} 与 {other} 通过链接指向同一个文件。请在编辑器之外重命名。</translation>
    </message>
    <message>
      <source>{file} is open with unsaved changes.</source>
      <translation>{file} 已打开，且有未保存的修改。</translation>
    </message>
    <message>
      <source>{file} was changed by another program since it was opened.</source>
      <translation>{file} 打开后被其他程序修改过。</translation>
    </message>
    <message>
      <source>{node} cannot have children.</source>
      <translation>{node} 不能有子节点。</translation>
    </message>
    <message>
      <source>{node} takes only one child. Put a sequence below it to run several.</source>
      <translation>{node} 只能有一个子节点。要运行多个，请在它下面放一个顺序节点。</translation>
    </message>
    <message>
      <source>{tree} cannot be inlined: both trees have a handler for “{event}”.</source>
      <translation>无法内联 {tree}：两棵树都有“{event}”的事件处理。</translation>
    </message>
    <message>
      <source>{tree} cannot be inlined: its scripts use {use}, which is not a plain value here.</source>
      <translation>无法内联 {tree}：它的脚本用到了 {use}，而它在这里不是普通的值。</translation>
    </message>
    <message>
      <source>{tree} is empty.</source>
      <translation>{tree} 是空的。</translation>
    </message>
    <message>
      <source>“{name}” is already used in {file}.</source>
      <translation>“{name}”已在 {file} 中使用。</translation>
    </message>
    <message>
      <source>“{old}” was renamed to “{new}”, which the clipboard also uses. Undo the rename to paste.</source>
      <translation>“{old}”已重命名为“{new}”，而剪贴板中的内容也用到了这个名称。请撤销重命名后再粘贴。</translation>
    </message>
  </context>
</TS>
