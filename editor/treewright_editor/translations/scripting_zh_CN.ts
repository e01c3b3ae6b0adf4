<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A control type's children</source>
      <translation>控制类型的子节点</translation>
    </message>
    <message>
      <source>A list of this tick's such events</source>
      <translation>本帧所有该事件的列表</translation>
    </message>
    <message>
      <source>A new random number from 0 to 1</source>
      <translation>0 到 1 之间的新随机数</translation>
    </message>
    <message>
      <source>A row cannot hold a table. Switch to Lua, or put text in double quotes.</source>
      <translation>条件行不能包含表。请切换到 Lua，或给文本加上双引号。</translation>
    </message>
    <message>
      <source>A table for this node, empty at each entry</source>
      <translation>此节点专用的表，每次进入时为空</translation>
    </message>
    <message>
      <source>A table that many agents may share</source>
      <translation>可由多个智能体共用的表</translation>
    </message>
    <message>
      <source>Add condition</source>
      <translation>添加条件</translation>
    </message>
    <message>
      <source>All must hold</source>
      <translation>全部成立</translation>
    </message>
    <message>
      <source>Any may hold</source>
      <translation>任一成立</translation>
    </message>
    <message>
      <source>Any value but false and nil counts as true</source>
      <translation>除 false 和 nil 以外的值都算真</translation>
    </message>
    <message>
      <source>Arguments</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Asks the game to do something</source>
      <translation>请求游戏做某件事</translation>
    </message>
    <message>
      <source>Blackboard</source>
      <translation>黑板</translation>
    </message>
    <message>
      <source>How the node ended: success, failure or aborted</source>
      <translation>节点如何结束：success、failure 或 aborted</translation>
    </message>
    <message>
      <source>Module</source>
      <translation>模块</translation>
    </message>
    <message>
      <source>Not applied. A field's name has letters, digits and _.</source>
      <translation>未应用。字段名只能包含字母、数字和 _。</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Owner</source>
      <translation>宿主</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>树参数</translation>
    </message>
    <message>
      <source>Remove this condition</source>
      <translation>移除此条件</translation>
    </message>
    <message>
      <source>Rows cannot show this Lua</source>
      <translation>这段 Lua 无法用条件行表示</translation>
    </message>
    <message>
      <source>Seconds since the agent began</source>
      <translation>智能体开始运行以来的秒数</translation>
    </message>
    <message>
      <source>Seconds since the last tick</source>
      <translation>距上一帧的秒数</translation>
    </message>
    <message>
      <source>Sends an event to this same agent</source>
      <translation>给这个智能体自己发送事件</translation>
    </message>
    <message>
      <source>Switch between rows and Lua</source>
      <translation>在条件行和 Lua 之间切换</translation>
    </message>
    <message>
      <source>The agent's own random numbers</source>
      <translation>智能体自己的随机数</translation>
    </message>
    <message>
      <source>The creature that this tree drives</source>
      <translation>这棵行为树驱动的角色</translation>
    </message>
    <message>
      <source>The data of this tick's last such event, or nil</source>
      <translation>本帧最后一个该事件的数据，没有则为 nil</translation>
    </message>
    <message>
      <source>The event's data</source>
      <translation>事件的数据</translation>
    </message>
    <message>
      <source>The game's global</source>
      <translation>游戏的全局变量</translation>
    </message>
    <message>
      <source>The node cannot do its job</source>
      <translation>节点无法完成任务</translation>
    </message>
    <message>
      <source>The node goes on at the next tick</source>
      <translation>节点在下一帧继续</translation>
    </message>
    <message>
      <source>The node is done</source>
      <translation>节点已完成</translation>
    </message>
    <message>
      <source>This agent's blackboard</source>
      <translation>这个智能体的黑板</translation>
    </message>
    <message>
      <source>This needs a number or a field.</source>
      <translation>这里需要数字或字段。</translation>
    </message>
    <message>
      <source>This needs true, false or a field.</source>
      <translation>这里需要 true、false 或字段。</translation>
    </message>
    <message>
      <source>This node's arguments</source>
      <translation>此节点的参数</translation>
    </message>
    <message>
      <source>This tree's parameters</source>
      <translation>这棵行为树的树参数</translation>
    </message>
    <message>
      <source>Whether this tick has the event</source>
      <translation>本帧是否有该事件</translation>
    </message>
    <message>
      <source>chance</source>
      <translation>随机数</translation>
    </message>
    <message>
      <source>event</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>is false</source>
      <translation>为假</translation>
    </message>
    <message>
      <source>is true</source>
      <translation>为真</translation>
    </message>
    <message>
      <source>time</source>
      <translation>时间</translation>
    </message>
  </context>
</TS>
