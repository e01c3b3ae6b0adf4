<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>&amp;Debug</source>
      <translation>调试(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Node</source>
      <translation>节点(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Project</source>
      <translation>项目(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Run</source>
      <translation>运行(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>A name cannot be empty, start with a dot, or contain any of &lt; &gt; : " | ? *</source>
      <translation>名称不能为空，不能以点开头，也不能包含 &lt; &gt; : " | ? *</translation>
    </message>
    <message>
      <source>About Treewright</source>
      <translation>关于 Treewright</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>Another program has changed these. Replacing them takes its changes away.</source>
      <translation>其他程序修改了这些文件。替换会覆盖它的修改。</translation>
    </message>
    <message>
      <source>Another program has removed these.</source>
      <translation>其他程序删除了这些文件。</translation>
    </message>
    <message>
      <source>Ask me next time</source>
      <translation>下次再问</translation>
    </message>
    <message>
      <source>Back to the outer tree</source>
      <translation>返回外层行为树</translation>
    </message>
    <message>
      <source>Behaviour trees</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cannot export</source>
      <translation>无法导出</translation>
    </message>
    <message>
      <source>Cannot save</source>
      <translation>无法保存</translation>
    </message>
    <message>
      <source>Choose or make a folder for the new project</source>
      <translation>为新项目选择或新建一个文件夹</translation>
    </message>
    <message>
      <source>Choose the encoding</source>
      <translation>选择编码</translation>
    </message>
    <message>
      <source>Clear the list</source>
      <translation>清空列表</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close project</source>
      <translation>关闭项目</translation>
    </message>
    <message>
      <source>Close tree</source>
      <translation>关闭行为树</translation>
    </message>
    <message>
      <source>Command</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Command palette…</source>
      <translation>命令面板…</translation>
    </message>
    <message>
      <source>Convert</source>
      <translation>转换</translation>
    </message>
    <message>
      <source>Converted to UTF-8. The originals are in {folder}</source>
      <translation>已转换为 UTF-8。原文件保存在 {folder}</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete tree</source>
      <translation>删除行为树</translation>
    </message>
    <message>
      <source>Delete…</source>
      <translation>删除…</translation>
    </message>
    <message>
      <source>Discard</source>
      <translation>丢弃</translation>
    </message>
    <message>
      <source>Discard the text</source>
      <translation>放弃文本</translation>
    </message>
    <message>
      <source>Do not export</source>
      <translation>不导出</translation>
    </message>
    <message>
      <source>Don't save</source>
      <translation>不保存</translation>
    </message>
    <message>
      <source>Draw a behaviour tree, watch it run, export it to Lua.</source>
      <translation>画出行为树，看它运行，再导出为 Lua。</translation>
    </message>
    <message>
      <source>Duplicate folder</source>
      <translation>复制文件夹</translation>
    </message>
    <message>
      <source>Duplicate tree</source>
      <translation>创建行为树副本</translation>
    </message>
    <message>
      <source>Duplicate…</source>
      <translation>创建副本…</translation>
    </message>
    <message>
      <source>Errors: {errors}   Warnings: {warnings}</source>
      <translation>错误：{errors}   警告：{warnings}</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export JSON…</source>
      <translation>导出 JSON…</translation>
    </message>
    <message>
      <source>Export Lua for debugging…</source>
      <translation>导出调试版 Lua…</translation>
    </message>
    <message>
      <source>Export Lua…</source>
      <translation>导出 Lua…</translation>
    </message>
    <message>
      <source>Export outside the project?</source>
      <translation>要导出到项目之外吗？</translation>
    </message>
    <message>
      <source>Exported to {file}</source>
      <translation>已导出到 {file}</translation>
    </message>
    <message>
      <source>Exported under the new name. {file} was kept, as the game may still load it.</source>
      <translation>已按新名称导出。{file} 仍然保留，因为游戏可能还在加载它。</translation>
    </message>
    <message>
      <source>Extract subtree</source>
      <translation>提取子树</translation>
    </message>
    <message>
      <source>Extract to a subtree…</source>
      <translation>提取为子树…</translation>
    </message>
    <message>
      <source>File changed</source>
      <translation>文件已更改</translation>
    </message>
    <message>
      <source>File removed</source>
      <translation>文件已被删除</translation>
    </message>
    <message>
      <source>Files: {chosen} of {all}</source>
      <translation>文件：{chosen} / {all}</translation>
    </message>
    <message>
      <source>Filter trees</source>
      <translation>筛选行为树</translation>
    </message>
    <message>
      <source>Follow the system</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Go to the canvas</source>
      <translation>转到画布</translation>
    </message>
    <message>
      <source>Go to tree…</source>
      <translation>转到行为树…</translation>
    </message>
    <message>
      <source>Inline the subtree</source>
      <translation>内联子树</translation>
    </message>
    <message>
      <source>It embeds {file}, from outside the project.</source>
      <translation>其中嵌入了项目之外的 {file}。</translation>
    </message>
    <message>
      <source>It is used by: {files}</source>
      <translation>以下文件用到了它：{files}</translation>
    </message>
    <message>
      <source>Keep both</source>
      <translation>两者都保留</translation>
    </message>
    <message>
      <source>Keep my edits</source>
      <translation>保留我的修改</translation>
    </message>
    <message>
      <source>Keyboard shortcuts</source>
      <translation>键盘快捷键</translation>
    </message>
    <message>
      <source>Keys</source>
      <translation>按键</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Leave removed</source>
      <translation>保持删除</translation>
    </message>
    <message>
      <source>Left out for their errors: {files}</source>
      <translation>因有错误而未导出：{files}</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Line {line} is not in this encoding.</source>
      <translation>第 {line} 行不是这种编码。</translation>
    </message>
    <message>
      <source>Make a fresh copy</source>
      <translation>另建一份副本</translation>
    </message>
    <message>
      <source>Manual</source>
      <translation>手册</translation>
    </message>
    <message>
      <source>Move {file} to the trash?</source>
      <translation>要将 {file} 移到回收站吗？</translation>
    </message>
    <message>
      <source>Name (use / for a folder):</source>
      <translation>名称（用 / 表示文件夹）：</translation>
    </message>
    <message>
      <source>New project…</source>
      <translation>新建项目…</translation>
    </message>
    <message>
      <source>New tree</source>
      <translation>新建行为树</translation>
    </message>
    <message>
      <source>New window</source>
      <translation>新建窗口</translation>
    </message>
    <message>
      <source>Next tab</source>
      <translation>下一个标签页</translation>
    </message>
    <message>
      <source>No problems</source>
      <translation>没有问题</translation>
    </message>
    <message>
      <source>Nodes: {count}</source>
      <translation>节点：{count}</translation>
    </message>
    <message>
      <source>Nothing was saved. {reason}</source>
      <translation>未保存任何内容。{reason}</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open a sample</source>
      <translation>打开示例</translation>
    </message>
    <message>
      <source>Open my copy</source>
      <translation>打开我的副本</translation>
    </message>
    <message>
      <source>Open project</source>
      <translation>打开项目</translation>
    </message>
    <message>
      <source>Open project…</source>
      <translation>打开项目…</translation>
    </message>
    <message>
      <source>Open recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>Open the subtree</source>
      <translation>打开子树</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Panels</source>
      <translation>面板</translation>
    </message>
    <message>
      <source>Previous tab</source>
      <translation>上一个标签页</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Recent</source>
      <translation>最近使用</translation>
    </message>
    <message>
      <source>Recover</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Recover unsaved work</source>
      <translation>恢复未保存的工作</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Redone: {step}</source>
      <translation>已重做：{step}</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Reload from disk</source>
      <translation>从磁盘重新加载</translation>
    </message>
    <message>
      <source>Reloaded {file}, which changed on disk.</source>
      <translation>{file} 在磁盘上已更改，已重新加载。</translation>
    </message>
    <message>
      <source>Rename tree</source>
      <translation>重命名行为树</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replace the file?</source>
      <translation>要替换文件吗？</translation>
    </message>
    <message>
      <source>Reset the panels</source>
      <translation>重置面板布局</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save all</source>
      <translation>全部保存</translation>
    </message>
    <message>
      <source>Save as…</source>
      <translation>另存为…</translation>
    </message>
    <message>
      <source>Save the changes to these first?</source>
      <translation>要先保存这些文件的修改吗？</translation>
    </message>
    <message>
      <source>Save the changes to {name} first?</source>
      <translation>要先保存对 {name} 的修改吗？</translation>
    </message>
    <message>
      <source>Save this tree first, so that its subtree has a folder to go in.</source>
      <translation>请先保存这棵行为树，子树才有文件夹可放。</translation>
    </message>
    <message>
      <source>Save tree</source>
      <translation>保存行为树</translation>
    </message>
    <message>
      <source>Saved {count} files</source>
      <translation>已保存 {count} 个文件</translation>
    </message>
    <message>
      <source>Saved {file}</source>
      <translation>已保存 {file}</translation>
    </message>
    <message>
      <source>Saved, and exported {file}</source>
      <translation>已保存，并导出了 {file}</translation>
    </message>
    <message>
      <source>Saved, but not exported: {reason}</source>
      <translation>已保存，但未导出：{reason}</translation>
    </message>
    <message>
      <source>Search the manual</source>
      <translation>搜索手册</translation>
    </message>
    <message>
      <source>Select a subtree node that names a tree.</source>
      <translation>请选择一个已指定行为树的子树节点。</translation>
    </message>
    <message>
      <source>Show the folder</source>
      <translation>打开所在文件夹</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>开始</translation>
    </message>
    <message>
      <source>Start a project here</source>
      <translation>在这里新建项目</translation>
    </message>
    <message>
      <source>Text not applied</source>
      <translation>文本未应用</translation>
    </message>
    <message>
      <source>The editor ended before these were saved:</source>
      <translation>编辑器退出时，以下文件尚未保存：</translation>
    </message>
    <message>
      <source>The tree has errors, so nothing was exported.</source>
      <translation>行为树有错误，因此没有导出。</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>There is no trash here. Delete {file} for good?</source>
      <translation>此处没有回收站。要永久删除 {file} 吗？</translation>
    </message>
    <message>
      <source>These files are not UTF-8. Choose the encoding in which their lines read correctly, and they are saved as UTF-8. A module stays as it is, and the project notes its encoding.</source>
      <translation>这些文件不是 UTF-8 编码。请选择能正确显示其内容的编码，文件将被保存为 UTF-8。模块文件保持不变，其编码会记入项目。</translation>
    </message>
    <message>
      <source>This file is in Treewright's source: {file}</source>
      <translation>该文件位于 Treewright 的源代码中：{file}</translation>
    </message>
    <message>
      <source>This is your own copy, in {folder}</source>
      <translation>这是你自己的副本，位于 {folder}</translation>
    </message>
    <message>
      <source>This project exports its trees at each save to a place outside itself:
{folders}

A game that loads them from there runs their scripts. Allow it only if you trust whoever wrote them.</source>
      <translation>此项目每次保存时都会把行为树导出到项目之外的位置：
{folders}

从那里加载它们的游戏会运行其中的脚本。请仅在信任其作者时允许。</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>Trees and projects</source>
      <translation>行为树和项目</translation>
    </message>
    <message>
      <source>Treewright manual</source>
      <translation>Treewright 手册</translation>
    </message>
    <message>
      <source>Treewright met a fault of its own, and did not finish that action. Your work is kept.</source>
      <translation>Treewright 自身出错，未能完成该操作。你的工作没有丢失。</translation>
    </message>
    <message>
      <source>Trust and export</source>
      <translation>信任并导出</translation>
    </message>
    <message>
      <source>Try a sample</source>
      <translation>试用示例</translation>
    </message>
    <message>
      <source>Type the name of a command</source>
      <translation>输入命令名称</translation>
    </message>
    <message>
      <source>Type the name of a tree</source>
      <translation>输入行为树名称</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undone: {step}</source>
      <translation>已撤销：{step}</translation>
    </message>
    <message>
      <source>Unexpected error</source>
      <translation>意外错误</translation>
    </message>
    <message>
      <source>Unsaved changes</source>
      <translation>有未保存的修改</translation>
    </message>
    <message>
      <source>Unsaved work cannot be backed up: {reason}</source>
      <translation>无法备份未保存的工作：{reason}</translation>
    </message>
    <message>
      <source>What you open will be listed here.</source>
      <translation>你打开过的内容会列在这里。</translation>
    </message>
    <message>
      <source>Windows keeps that name for a device, and could not open the file.</source>
      <translation>该名称是 Windows 保留的设备名，文件将无法打开。</translation>
    </message>
    <message>
      <source>Write again</source>
      <translation>重新写入</translation>
    </message>
    <message>
      <source>You already have a copy of this sample, in {folder}.</source>
      <translation>你已有这个示例的副本，位于 {folder}。</translation>
    </message>
    <message>
      <source>Your edits are still here, and the old files are whole.</source>
      <translation>你的编辑仍在，原文件也完好无损。</translation>
    </message>
    <message>
      <source>{files} changed on disk after these edits. Undo shows the version on disk.</source>
      <translation>在这些修改之后，{files} 在磁盘上又有更改。撤销即可看到磁盘上的版本。</translation>
    </message>
    <message>
      <source>{file} already exists.</source>
      <translation>{file} 已存在。</translation>
    </message>
    <message>
      <source>{file} cannot be opened. Its unsaved changes will be offered again next time.</source>
      <translation>无法打开 {file}。下次启动时会再次询问是否恢复其未保存的修改。</translation>
    </message>
    <message>
      <source>{file} changed on disk and cannot be read, so the editor keeps its own version.</source>
      <translation>{file} 在磁盘上已更改且无法读取，编辑器保留了自己的版本。</translation>
    </message>
    <message>
      <source>{file} holds part of a change to other files, so it is saved under its old name too.</source>
      <translation>{file} 含有一项涉及其他文件的更改，因此也会以原名保存。</translation>
    </message>
    <message>
      <source>{file} is gone from the disk.</source>
      <translation>{file} 已从磁盘上消失。</translation>
    </message>
    <message>
      <source>{file} was changed by another program, and has unsaved edits here too.</source>
      <translation>{file} 被其他程序修改了，而这里也有未保存的修改。</translation>
    </message>
    <message>
      <source>{folder} is not a project: it has no treewright.json.</source>
      <translation>{folder} 不是项目：其中没有 treewright.json。</translation>
    </message>
    <message>
      <source>{folder} is outside the project. To allow it, choose it in Settings.</source>
      <translation>{folder} 在项目之外。如要允许，请在设置中选择它。</translation>
    </message>
    <message>
      <source>“{step}” changed these too. All their unsaved edits are kept or discarded together:</source>
      <translation>“{step}”也更改了这些文件。它们所有未保存的编辑会一起保留或放弃：</translation>
    </message>
    <message>
      <source>“{text}” was not applied. {cause}</source>
      <translation>“{text}”未被应用。{cause}</translation>
    </message>
    <message>
      <source>“{text}” was not saved. {cause}</source>
      <translation>“{text}”未保存。{cause}</translation>
    </message>
  </context>
</TS>
