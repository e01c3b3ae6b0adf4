<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>(not set)</source>
      <translation>（未设置）</translation>
    </message>
    <message>
      <source>(the other one is left loose)</source>
      <translation>（另一个保留为游离节点）</translation>
    </message>
    <message>
      <source>A file…</source>
      <translation>文件…</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>改动</translation>
    </message>
    <message>
      <source>Changes since {version}: {count}</source>
      <translation>相对 {version} 的改动：{count}</translation>
    </message>
    <message>
      <source>Choose it to open it.</source>
      <translation>选择即可打开。</translation>
    </message>
    <message>
      <source>Choose what to compare this tree with.</source>
      <translation>请选择要与此行为树比较的版本。</translation>
    </message>
    <message>
      <source>Compare and merge</source>
      <translation>比较与合并</translation>
    </message>
    <message>
      <source>Compare with</source>
      <translation>选择比较对象</translation>
    </message>
    <message>
      <source>Compare with Git's HEAD</source>
      <translation>与 Git 的 HEAD 比较</translation>
    </message>
    <message>
      <source>Compare with a file…</source>
      <translation>与文件比较…</translation>
    </message>
    <message>
      <source>Conflicts</source>
      <translation>冲突</translation>
    </message>
    <message>
      <source>Conflicts left: {count}</source>
      <translation>剩余冲突：{count}</translation>
    </message>
    <message>
      <source>Every conflict here is resolved. Save, and finish the merge.</source>
      <translation>这里的冲突已全部解决。请保存，然后完成合并。</translation>
    </message>
    <message>
      <source>For when you have edited the node yourself.</source>
      <translation>适用于你已手动修改该节点的情况。</translation>
    </message>
    <message>
      <source>Git now merges trees by node. Commit .gitattributes, and do this once in every clone.</source>
      <translation>Git 现在会按节点合并行为树。请提交 .gitattributes，并在每个克隆中设置一次。</translation>
    </message>
    <message>
      <source>Git's HEAD</source>
      <translation>Git 的 HEAD</translation>
    </message>
    <message>
      <source>Keep as it is</source>
      <translation>保持现状</translation>
    </message>
    <message>
      <source>Keep the branch.</source>
      <translation>保留该分支。</translation>
    </message>
    <message>
      <source>No changes since {version}.</source>
      <translation>相对 {version} 没有改动。</translation>
    </message>
    <message>
      <source>No conflicts.</source>
      <translation>没有冲突。</translation>
    </message>
    <message>
      <source>Other trees with conflicts: {count}</source>
      <translation>其他有冲突的树：{count}</translation>
    </message>
    <message>
      <source>Remove:</source>
      <translation>删除：</translation>
    </message>
    <message>
      <source>Resolve conflict</source>
      <translation>解决冲突</translation>
    </message>
    <message>
      <source>Resolve conflicts</source>
      <translation>解决冲突</translation>
    </message>
    <message>
      <source>Save the tree in a git repository first.</source>
      <translation>请先将行为树保存到 Git 仓库中。</translation>
    </message>
    <message>
      <source>Set up merging in Git</source>
      <translation>设置 Git 按节点合并</translation>
    </message>
    <message>
      <source>Show removed</source>
      <translation>显示已删除的节点</translation>
    </message>
    <message>
      <source>Stop comparing</source>
      <translation>停止比较</translation>
    </message>
    <message>
      <source>Take ours</source>
      <translation>采用我方</translation>
    </message>
    <message>
      <source>Take theirs</source>
      <translation>采用对方</translation>
    </message>
    <message>
      <source>That side needs a node that is gone. Edit the tree by hand, then keep it as it is.</source>
      <translation>该方案所需的节点已不存在。请手动修改行为树，然后选择“保持现状”。</translation>
    </message>
    <message>
      <source>The tree</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>Trees (*.json)</source>
      <translation>行为树 (*.json)</translation>
    </message>
    <message>
      <source>a loose node</source>
      <translation>游离节点</translation>
    </message>
    <message>
      <source>added as {place}</source>
      <translation>新增为{place}</translation>
    </message>
    <message>
      <source>child {number} of {parent}</source>
      <translation>“{parent}”的第 {number} 个子节点</translation>
    </message>
    <message>
      <source>each side gave it a different child</source>
      <translation>双方为它设置了不同的子节点</translation>
    </message>
    <message>
      <source>each side has a different root</source>
      <translation>双方的根节点不同</translation>
    </message>
    <message>
      <source>each side put it elsewhere</source>
      <translation>双方把它放在了不同位置</translation>
    </message>
    <message>
      <source>each side reordered its children</source>
      <translation>双方对其子节点的排序不同</translation>
    </message>
    <message>
      <source>moved from place {old} to place {new} under {parent}</source>
      <translation>在 {parent} 下从第 {old} 位移到第 {new} 位</translation>
    </message>
    <message>
      <source>moved: was {old}, is now {new}</source>
      <translation>已移动：原为{old}，现为{new}</translation>
    </message>
    <message>
      <source>removed: was {place}</source>
      <translation>已删除：原为{place}</translation>
    </message>
    <message>
      <source>the root</source>
      <translation>根节点</translation>
    </message>
    <message>
      <source>they removed it, we edited it</source>
      <translation>对方删除了它，我方修改了它</translation>
    </message>
    <message>
      <source>this entry of the conflicts cannot be read</source>
      <translation>无法读取这条冲突记录</translation>
    </message>
    <message>
      <source>we removed it, they edited it</source>
      <translation>我方删除了它，对方修改了它</translation>
    </message>
    <message>
      <source>{field} added</source>
      <translation>新增了 {field}</translation>
    </message>
    <message>
      <source>{field} changed</source>
      <translation>修改了 {field}</translation>
    </message>
    <message>
      <source>{field} changed from {old} to {new}</source>
      <translation>{field} 由 {old} 改为 {new}</translation>
    </message>
    <message>
      <source>{field} differs between the sides</source>
      <translation>双方的 {field} 不一致</translation>
    </message>
    <message>
      <source>{field} removed</source>
      <translation>删除了 {field}</translation>
    </message>
    <message>
      <source>{field} removed: was {old}</source>
      <translation>删除了 {field}：原为 {old}</translation>
    </message>
    <message>
      <source>{field} set to {new}</source>
      <translation>{field} 设为 {new}</translation>
    </message>
    <message>
      <source>{tree}: changes since {version}</source>
      <translation>{tree}：相对 {version} 的改动</translation>
    </message>
    <message>
      <source>{what}, with 1 node below it</source>
      <translation>{what}，连同其下 1 个节点</translation>
    </message>
    <message>
      <source>{what}, with {count} nodes below it</source>
      <translation>{what}，连同其下 {count} 个节点</translation>
    </message>
  </context>
</TS>
