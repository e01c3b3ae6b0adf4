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
      <source>Five a side. Teams, field players and keepers each have a tree, and talk by messages.</source>
      <translation>五人制足球。球队、场上球员和守门员各有一棵行为树，通过消息互相配合。</translation>
    </message>
    <message>
      <source>Soccer</source>
      <translation>足球</translation>
    </message>
  </context>
</TS>
