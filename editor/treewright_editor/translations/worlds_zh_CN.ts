<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A dungeon with a patrolling guard, an archer, a wolf pack, a hunter and a boss. Start here.</source>
      <translation>一座地牢，里面有巡逻的守卫、弓箭手、狼群、猎人和首领。建议从这里开始。</translation>
    </message>
    <message>
      <source>Arena</source>
      <translation>竞技场</translation>
    </message>
    <message>
      <source>Arrows move, space attacks</source>
      <translation>方向键移动，空格键攻击</translation>
    </message>
    <message>
      <source>Autopilot</source>
      <translation>自动操控</translation>
    </message>
    <message>
      <source>Blue</source>
      <translation>蓝方</translation>
    </message>
    <message>
      <source>Draw walls</source>
      <translation>画墙</translation>
    </message>
    <message>
      <source>Drop a monster</source>
      <translation>放置怪物</translation>
    </message>
    <message>
      <source>Erase walls</source>
      <translation>擦除墙</translation>
    </message>
    <message>
      <source>Five a side. Teams, field players and keepers each have a tree, and talk by messages.</source>
      <translation>五人制足球。球队、场上球员和守门员各有一棵行为树，通过消息互相配合。</translation>
    </message>
    <message>
      <source>Give it the tree</source>
      <translation>为它指定行为树</translation>
    </message>
    <message>
      <source>Hurt a creature</source>
      <translation>伤害生物</translation>
    </message>
    <message>
      <source>Make a noise</source>
      <translation>制造声响</translation>
    </message>
    <message>
      <source>Memory</source>
      <translation>记忆</translation>
    </message>
    <message>
      <source>Monster</source>
      <translation>怪物</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Navigation graph</source>
      <translation>导航图</translation>
    </message>
    <message>
      <source>Pass and marking lines</source>
      <translation>传球线与盯人线</translation>
    </message>
    <message>
      <source>Paths</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红方</translation>
    </message>
    <message>
      <source>Regions</source>
      <translation>区域</translation>
    </message>
    <message>
      <source>Remove a monster</source>
      <translation>移除怪物</translation>
    </message>
    <message>
      <source>Running nodes</source>
      <translation>运行中的节点</translation>
    </message>
    <message>
      <source>Send the player</source>
      <translation>指挥玩家移动</translation>
    </message>
    <message>
      <source>Skill ranges</source>
      <translation>技能范围</translation>
    </message>
    <message>
      <source>Soccer</source>
      <translation>足球</translation>
    </message>
    <message>
      <source>Sounds</source>
      <translation>声音</translation>
    </message>
    <message>
      <source>Steering targets</source>
      <translation>移动目标</translation>
    </message>
    <message>
      <source>Support spots</source>
      <translation>接应点</translation>
    </message>
    <message>
      <source>Tree</source>
      <translation>行为树</translation>
    </message>
    <message>
      <source>View cones</source>
      <translation>视野</translation>
    </message>
    <message>
      <source>You steer</source>
      <translation>由你操控</translation>
    </message>
  </context>
</TS>
