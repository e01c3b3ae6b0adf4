<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>Another folder…</source>
      <translation>其他文件夹…</translation>
    </message>
    <message>
      <source>Away team</source>
      <translation>客队</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Choose a Team's Folder</source>
      <translation>选择球队的文件夹</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Completed</source>
      <translation>成功传球</translation>
    </message>
    <message>
      <source>Completion</source>
      <translation>传球成功率</translation>
    </message>
    <message>
      <source>Could be chance</source>
      <translation>可能出于偶然</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Dask 调度器</translation>
    </message>
    <message>
      <source>Each match lasts 3 minutes, and the teams change sides after every one.</source>
      <translation>每场比赛 3 分钟，两队每场交换场地。</translation>
    </message>
    <message>
      <source>First seed</source>
      <translation>起始种子</translation>
    </message>
    <message>
      <source>Goals</source>
      <translation>进球</translation>
    </message>
    <message>
      <source>Home team</source>
      <translation>主队</translation>
    </message>
    <message>
      <source>Match statistics</source>
      <translation>比赛统计</translation>
    </message>
    <message>
      <source>Matches</source>
      <translation>场数</translation>
    </message>
    <message>
      <source>None: use this computer</source>
      <translation>留空则使用本机</translation>
    </message>
    <message>
      <source>Passes</source>
      <translation>传球</translation>
    </message>
    <message>
      <source>Per match, with 95% intervals</source>
      <translation>场均数据及 95% 置信区间</translation>
    </message>
    <message>
      <source>Play Matches</source>
      <translation>开始比赛</translation>
    </message>
    <message>
      <source>Play Soccer Matches…</source>
      <translation>进行足球比赛…</translation>
    </message>
    <message>
      <source>Possession</source>
      <translation>控球率</translation>
    </message>
    <message>
      <source>Results appear here as matches end.</source>
      <translation>每场比赛结束后，结果会显示在这里。</translation>
    </message>
    <message>
      <source>Shots</source>
      <translation>射门</translation>
    </message>
    <message>
      <source>Show Node</source>
      <translation>显示节点</translation>
    </message>
    <message>
      <source>Soccer Matches</source>
      <translation>足球比赛</translation>
    </message>
    <message>
      <source>Stopped after {played} of {planned} matches.</source>
      <translation>已停止：计划 {planned} 场，完成 {played} 场。</translation>
    </message>
    <message>
      <source>They are level on goals.</source>
      <translation>两队进球数持平。</translation>
    </message>
    <message>
      <source>Unlikely to be chance</source>
      <translation>不太可能是偶然</translation>
    </message>
    <message>
      <source>Wins</source>
      <translation>胜率</translation>
    </message>
    <message>
      <source>{home} won {won}, {away} won {lost}, drawn {drawn}.</source>
      <translation>{home} 胜 {won} 场，{away} 胜 {lost} 场，平 {drawn} 场。</translation>
    </message>
    <message>
      <source>{mean}  ({low} to {high})</source>
      <translation>{mean}（{low} 至 {high}）</translation>
    </message>
    <message>
      <source>{team} (away)</source>
      <translation>{team}（客）</translation>
    </message>
    <message>
      <source>{team} (home)</source>
      <translation>{team}（主）</translation>
    </message>
    <message>
      <source>{team} (sample)</source>
      <translation>{team}（示例）</translation>
    </message>
    <message>
      <source>{team} scores {goals} more goals a match, and that is unlikely to be chance.</source>
      <translation>{team} 场均多进 {goals} 球，这不太可能是偶然。</translation>
    </message>
    <message>
      <source>{team} scores {goals} more goals a match, but that could be chance.</source>
      <translation>{team} 场均多进 {goals} 球，但这可能出于偶然。</translation>
    </message>
  </context>
</TS>
