<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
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
      <source>No changes since {version}.</source>
      <translation>相对 {version} 没有改动。</translation>
    </message>
    <message>
      <source>No conflicts.</source>
      <translation>没有冲突。</translation>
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
      <source>{tree}: changes since {version}</source>
      <translation>{tree}：相对 {version} 的改动</translation>
    </message>
  </context>
</TS>
