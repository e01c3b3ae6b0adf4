<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A request, to the game</source>
      <translation>发给游戏的请求</translation>
    </message>
    <message>
      <source>A scenario runs a saved tree. Open or save {tree} first.</source>
      <translation>场景测试运行的是已保存的行为树。请先打开或保存 {tree}。</translation>
    </message>
    <message>
      <source>A scenario runs the trees as they are saved, and some have unsaved changes.</source>
      <translation>场景测试运行的是已保存的行为树，而有些修改尚未保存。</translation>
    </message>
    <message>
      <source>Abort</source>
      <translation>中止</translation>
    </message>
    <message>
      <source>Aborted</source>
      <translation>已中止</translation>
    </message>
    <message>
      <source>Agent</source>
      <translation>智能体</translation>
    </message>
    <message>
      <source>All agents</source>
      <translation>所有智能体</translation>
    </message>
    <message>
      <source>Always fail</source>
      <translation>总是失败</translation>
    </message>
    <message>
      <source>Always succeed</source>
      <translation>总是成功</translation>
    </message>
    <message>
      <source>An event, from the game</source>
      <translation>来自游戏的事件</translation>
    </message>
    <message>
      <source>As it ran; it cannot be edited here.</source>
      <translation>这是运行时的样子，不能在此编辑。</translation>
    </message>
    <message>
      <source>Attach</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Attach to a game</source>
      <translation>连接到游戏</translation>
    </message>
    <message>
      <source>Attach to a game…</source>
      <translation>连接到游戏…</translation>
    </message>
    <message>
      <source>Back to the last change of leaf</source>
      <translation>后退到上一次叶节点切换</translation>
    </message>
    <message>
      <source>Blackboard</source>
      <translation>黑板</translation>
    </message>
    <message>
      <source>Break on</source>
      <translation>中断时机</translation>
    </message>
    <message>
      <source>Breakpoints</source>
      <translation>断点</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Colour by processor time</source>
      <translation>按处理器时间着色</translation>
    </message>
    <message>
      <source>Colour by runs</source>
      <translation>按运行次数着色</translation>
    </message>
    <message>
      <source>Colour by time running</source>
      <translation>按运行时长着色</translation>
    </message>
    <message>
      <source>Conditions and agents…</source>
      <translation>条件和智能体…</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Drag to go back in time. Shift-drag selects a stretch, and the wheel zooms.</source>
      <translation>拖动可回到过去。按住 Shift 拖动可选择片段，滚轮可缩放。</translation>
    </message>
    <message>
      <source>Entry</source>
      <translation>进入</translation>
    </message>
    <message>
      <source>Events</source>
      <translation>事件</translation>
    </message>
    <message>
      <source>Events from the game, and requests to it</source>
      <translation>来自游戏的事件，以及发给游戏的请求</translation>
    </message>
    <message>
      <source>Every branch has run.</source>
      <translation>每个分支都运行过。</translation>
    </message>
    <message>
      <source>Expression</source>
      <translation>表达式</translation>
    </message>
    <message>
      <source>Fail once</source>
      <translation>失败一次</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败次数</translation>
    </message>
    <message>
      <source>Failure</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>Force the node to fail once</source>
      <translation>强制节点失败一次</translation>
    </message>
    <message>
      <source>Force the node to succeed once</source>
      <translation>强制节点成功一次</translation>
    </message>
    <message>
      <source>Force the result</source>
      <translation>强制结果</translation>
    </message>
    <message>
      <source>Go to the newest frame</source>
      <translation>回到最新一帧</translation>
    </message>
    <message>
      <source>Heat</source>
      <translation>热度</translation>
    </message>
    <message>
      <source>Heat map</source>
      <translation>热度图</translation>
    </message>
    <message>
      <source>Host</source>
      <translation>主机</translation>
    </message>
    <message>
      <source>Key</source>
      <translation>键</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Never ran: {nodes}</source>
      <translation>从未运行：{nodes}</translation>
    </message>
    <message>
      <source>No heat map</source>
      <translation>不显示热度图</translation>
    </message>
    <message>
      <source>Node</source>
      <translation>节点</translation>
    </message>
    <message>
      <source>On to the next change of leaf</source>
      <translation>前进到下一次叶节点切换</translation>
    </message>
    <message>
      <source>Only if</source>
      <translation>仅当</translation>
    </message>
    <message>
      <source>Only if the game asks for one</source>
      <translation>仅在游戏要求时填写</translation>
    </message>
    <message>
      <source>Open a recording</source>
      <translation>打开录像</translation>
    </message>
    <message>
      <source>Open a recording…</source>
      <translation>打开录像…</translation>
    </message>
    <message>
      <source>Port</source>
      <translation>端口</translation>
    </message>
    <message>
      <source>Press Play, then select any node to learn why it did or did not run.</source>
      <translation>点击播放，然后选择任意节点，查看它为什么运行或没有运行。</translation>
    </message>
    <message>
      <source>Processor, ms</source>
      <translation>处理器（毫秒）</translation>
    </message>
    <message>
      <source>Recordings</source>
      <translation>录像</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove all breakpoints</source>
      <translation>移除所有断点</translation>
    </message>
    <message>
      <source>Replay with my edit</source>
      <translation>用我的修改重放</translation>
    </message>
    <message>
      <source>Requests</source>
      <translation>请求</translation>
    </message>
    <message>
      <source>Results that are being forced: {count}</source>
      <translation>正在强制的结果：{count} 个</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>运行中</translation>
    </message>
    <message>
      <source>Running, s</source>
      <translation>运行（秒）</translation>
    </message>
    <message>
      <source>Runs</source>
      <translation>运行次数</translation>
    </message>
    <message>
      <source>Save a recording</source>
      <translation>保存录像</translation>
    </message>
    <message>
      <source>Save a recording…</source>
      <translation>保存录像…</translation>
    </message>
    <message>
      <source>Save the stretch as a scenario</source>
      <translation>将片段保存为场景测试</translation>
    </message>
    <message>
      <source>Save the stretch as a scenario…</source>
      <translation>将片段保存为场景测试…</translation>
    </message>
    <message>
      <source>Saved {file}</source>
      <translation>已保存 {file}</translation>
    </message>
    <message>
      <source>Saved {file}, and it passes.</source>
      <translation>已保存 {file}，测试通过。</translation>
    </message>
    <message>
      <source>Saved {file}. Trying it…</source>
      <translation>已保存 {file}。正在试运行…</translation>
    </message>
    <message>
      <source>Scenarios</source>
      <translation>场景测试</translation>
    </message>
    <message>
      <source>Select a node and press F9, or right-click it.</source>
      <translation>选择节点后按 F9，或右键单击它。</translation>
    </message>
    <message>
      <source>Select any node to learn why it did or did not run.</source>
      <translation>选择任意节点，查看它为什么运行或没有运行。</translation>
    </message>
    <message>
      <source>Send an event, such as hit {damage = 5}</source>
      <translation>发送事件，例如 hit {damage = 5}</translation>
    </message>
    <message>
      <source>Send an event…</source>
      <translation>发送事件…</translation>
    </message>
    <message>
      <source>Set a key, such as alert = true</source>
      <translation>设置键，例如 alert = true</translation>
    </message>
    <message>
      <source>Shift-drag along the timeline to select a stretch first.</source>
      <translation>请先按住 Shift 沿时间轴拖动，选择一个片段。</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Start counting again</source>
      <translation>重新计数</translation>
    </message>
    <message>
      <source>Step back</source>
      <translation>后退一步</translation>
    </message>
    <message>
      <source>Stop forcing</source>
      <translation>停止强制</translation>
    </message>
    <message>
      <source>Succeed once</source>
      <translation>成功一次</translation>
    </message>
    <message>
      <source>Succeeded</source>
      <translation>成功次数</translation>
    </message>
    <message>
      <source>Success</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>The agent gets “{event}” at its next tick.</source>
      <translation>智能体会在下一帧收到“{event}”。</translation>
    </message>
    <message>
      <source>The game must run a debug export, and poll Treewright's debug module once a frame.</source>
      <translation>游戏必须运行调试版导出，并且每帧轮询一次 Treewright 的调试模块。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Timeline</source>
      <translation>时间轴</translation>
    </message>
    <message>
      <source>Toggle breakpoint</source>
      <translation>切换断点</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Values read</source>
      <translation>读取的值</translation>
    </message>
    <message>
      <source>What the preconditions, tests and scores read in this tick</source>
      <translation>前置条件、条件和评分在这一帧读取的值</translation>
    </message>
    <message>
      <source>Write it as key = value, self.field = value or shared.key = value.</source>
      <translation>请写成 key = value、self.field = value 或 shared.key = value。</translation>
    </message>
    <message>
      <source>aborted</source>
      <translation>已中止</translation>
    </message>
    <message>
      <source>always; or such as self.hp &lt; 20</source>
      <translation>总是；或例如 self.hp &lt; 20</translation>
    </message>
    <message>
      <source>failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>frame {frame}</source>
      <translation>第 {frame} 帧</translation>
    </message>
    <message>
      <source>never ran</source>
      <translation>从未运行</translation>
    </message>
    <message>
      <source>succeeded</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>{agent} does not run this tree.</source>
      <translation>{agent} 没有运行这棵行为树。</translation>
    </message>
    <message>
      <source>{agent} flips between “{first}” and “{second}” {count} times a second.</source>
      <translation>{agent} 在“{first}”和“{second}”之间每秒来回切换 {count} 次。</translation>
    </message>
    <message>
      <source>{agent} has no tick in the selected stretch.</source>
      <translation>{agent} 在所选片段内没有记录。</translation>
    </message>
    <message>
      <source>{agent} has no tick on record at this frame.</source>
      <translation>{agent} 在这一帧没有记录。</translation>
    </message>
    <message>
      <source>{claim}.</source>
      <translation>{claim}。</translation>
    </message>
    <message>
      <source>{claim}: {evidence}.</source>
      <translation>{claim}：{evidence}。</translation>
    </message>
    <message>
      <source>{file} exists. Choose it in the dialog to replace it.</source>
      <translation>{file} 已存在。要替换它，请在对话框中选择它。</translation>
    </message>
    <message>
      <source>{file} is saved, but does not pass yet.</source>
      <translation>{file} 已保存，但测试尚未通过。</translation>
    </message>
    <message>
      <source>{node} did not get its turn because of an error outside the nodes</source>
      <translation>没有轮到{node}，因为节点之外出现了错误</translation>
    </message>
    <message>
      <source>{node} did not get its turn because the agent was stopped</source>
      <translation>没有轮到{node}，因为智能体被停止了</translation>
    </message>
    <message>
      <source>{node} did not get its turn because {other} raised an error</source>
      <translation>没有轮到{node}，因为{other}出错了</translation>
    </message>
    <message>
      <source>{node} did not run because it had {gate} s left to cool down</source>
      <translation>{node}没有运行，因为它还需冷却 {gate} 秒</translation>
    </message>
    <message>
      <source>{node} did not run because it has reached its limit of {gate}</source>
      <translation>{node}没有运行，因为它已达到 {gate} 次的上限</translation>
    </message>
    <message>
      <source>{node} did not run because of its precondition</source>
      <translation>{node}没有运行，因为它的前置条件不成立</translation>
    </message>
    <message>
      <source>{node} did not run because of the precondition of {other}</source>
      <translation>{node}没有运行，因为{other}的前置条件不成立</translation>
    </message>
    <message>
      <source>{node} did not run because the debugger forced it to fail</source>
      <translation>{node}没有运行，因为调试器强制它失败</translation>
    </message>
    <message>
      <source>{node} did not run because the debugger forced it to succeed</source>
      <translation>{node}没有运行，因为调试器强制它成功</translation>
    </message>
    <message>
      <source>{node} did not run because the debugger forced the result of {other}</source>
      <translation>{node}没有运行，因为调试器强制了{other}的结果</translation>
    </message>
    <message>
      <source>{node} did not run because the script of {parent} did not tick {other}</source>
      <translation>{node}没有运行，因为{parent}的脚本没有执行{other}</translation>
    </message>
    <message>
      <source>{node} did not run because the time of {other} was up</source>
      <translation>{node}没有运行，因为{other}的时间到了</translation>
    </message>
    <message>
      <source>{node} did not run because this tick had no event {gate}</source>
      <translation>{node}没有运行，因为这一帧没有事件 {gate}</translation>
    </message>
    <message>
      <source>{node} did not run because {other} also scored {best} and comes first</source>
      <translation>{node}没有运行，因为{other}同样得了 {best} 分，而且排在前面</translation>
    </message>
    <message>
      <source>{node} did not run because {other} also scored {best} last time and comes first</source>
      <translation>{node}没有运行，因为{other}上次同样得了 {best} 分，而且排在前面</translation>
    </message>
    <message>
      <source>{node} did not run because {other} comes first and is running</source>
      <translation>{node}没有运行，因为{other}排在前面，而且正在运行</translation>
    </message>
    <message>
      <source>{node} did not run because {other} comes first and succeeded</source>
      <translation>{node}没有运行，因为{other}排在前面，而且成功了</translation>
    </message>
    <message>
      <source>{node} did not run because {other} did not score above 0</source>
      <translation>{node}没有运行，因为{other}的得分不大于 0</translation>
    </message>
    <message>
      <source>{node} did not run because {other} did not score above 0 at the last scoring</source>
      <translation>{node}没有运行，因为上次评分时{other}的得分不大于 0</translation>
    </message>
    <message>
      <source>{node} did not run because {other} had {gate} s left to cool down</source>
      <translation>{node}没有运行，因为{other}还需冷却 {gate} 秒</translation>
    </message>
    <message>
      <source>{node} did not run because {other} has a weight of 0</source>
      <translation>{node}没有运行，因为{other}的权重为 0</translation>
    </message>
    <message>
      <source>{node} did not run because {other} has already failed in this run of {parent}</source>
      <translation>{node}没有运行，因为在{parent}的本轮运行中，{other}已经失败</translation>
    </message>
    <message>
      <source>{node} did not run because {other} has already finished in this run of {parent}</source>
      <translation>{node}没有运行，因为在{parent}的本轮运行中，{other}已经结束</translation>
    </message>
    <message>
      <source>{node} did not run because {other} has reached its limit of {gate}</source>
      <translation>{node}没有运行，因为{other}已达到 {gate} 次的上限</translation>
    </message>
    <message>
      <source>{node} did not run because {other} outscored it, {best} to {score}</source>
      <translation>{node}没有运行，因为{other}以 {best} 比 {score} 胜出</translation>
    </message>
    <message>
      <source>{node} did not run because {other} waits for the event {gate}</source>
      <translation>{node}没有运行，因为{other}在等待事件 {gate}</translation>
    </message>
    <message>
      <source>{node} did not run because {other} won the last scoring, {best} to {score}</source>
      <translation>{node}没有运行，因为上次评分时{other}以 {best} 比 {score} 胜出</translation>
    </message>
    <message>
      <source>{node} did not run because {other}, an earlier step of {parent}, failed</source>
      <translation>{node}没有运行，因为{parent}中靠前的步骤{other}失败了</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} drew {other} first</source>
      <translation>{node}没有运行，因为{parent}先抽中了{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} had already moved on to {other}</source>
      <translation>{node}没有运行，因为{parent}已经进行到{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} had no child left to try</source>
      <translation>{node}没有运行，因为{parent}没有可尝试的子节点了</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} is not reactive and went on with {other}</source>
      <translation>{node}没有运行，因为{parent}不是响应式的，继续运行了{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} is still at the earlier step {other}</source>
      <translation>{node}没有运行，因为{parent}还停在靠前的步骤{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} passed through {other} within one tick</source>
      <translation>{node}没有运行，因为{parent}在同一帧内经过了{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} was in the state {other}</source>
      <translation>{node}没有运行，因为{parent}处于状态{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} was in {other} and did not take the transition</source>
      <translation>{node}没有运行，因为{parent}处于{other}，而且没有进行转换</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} was in {other} and had no event {event}</source>
      <translation>{node}没有运行，因为{parent}处于{other}，而且没有收到事件 {event}</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} was in {other}, with no transition from there to it</source>
      <translation>{node}没有运行，因为{parent}处于{other}，而从那里没有通向它的转换</translation>
    </message>
    <message>
      <source>{node} did not run because {parent} went on with {other}</source>
      <translation>{node}没有运行，因为{parent}继续运行了{other}</translation>
    </message>
    <message>
      <source>{node} did not run because {score} did not beat the {best} of {other} by the margin</source>
      <translation>{node}没有运行，因为上次评分时，{score} 分领先{other}的 {best} 分的幅度不够</translation>
    </message>
    <message>
      <source>{node} did not run because {score} does not beat the {best} of {other} by the margin</source>
      <translation>{node}没有运行，因为{score} 分领先{other}的 {best} 分的幅度不够</translation>
    </message>
    <message>
      <source>{node} failed</source>
      <translation>{node}失败了</translation>
    </message>
    <message>
      <source>{node} failed because every child that it tried failed</source>
      <translation>{node}失败了，因为它尝试的子节点都失败了</translation>
    </message>
    <message>
      <source>{node} failed because its final state {other} did</source>
      <translation>{node}失败了，因为它的最终状态{other}失败了</translation>
    </message>
    <message>
      <source>{node} failed because its time was up</source>
      <translation>{node}失败了，因为它的时间到了</translation>
    </message>
    <message>
      <source>{node} failed because no child that was left to try scored above 0</source>
      <translation>{node}失败了，因为剩下的子节点得分都不大于 0</translation>
    </message>
    <message>
      <source>{node} failed because too many of its children did</source>
      <translation>{node}失败了，因为失败的子节点太多</translation>
    </message>
    <message>
      <source>{node} failed because {other} failed</source>
      <translation>{node}失败了，因为{other}失败了</translation>
    </message>
    <message>
      <source>{node} failed because {other} has used up its tries</source>
      <translation>{node}失败了，因为{other}的尝试次数用完了</translation>
    </message>
    <message>
      <source>{node} failed because {other} succeeded</source>
      <translation>{node}失败了，因为{other}成功了</translation>
    </message>
    <message>
      <source>{node} has been running for {seconds} s</source>
      <translation>{node}已经运行了 {seconds} 秒</translation>
    </message>
    <message>
      <source>{node} has no result yet because the tick is paused part of the way through</source>
      <translation>{node}还没有结果，因为这一帧在中途暂停了</translation>
    </message>
    <message>
      <source>{node} has not run yet because {parent} has only just moved to {other}</source>
      <translation>{node}还没有运行，因为{parent}刚刚转换到{other}</translation>
    </message>
    <message>
      <source>{node} is in the state {other}</source>
      <translation>{node}处于状态{other}</translation>
    </message>
    <message>
      <source>{node} is running because too few of its children have finished</source>
      <translation>{node}正在运行，因为结束的子节点还不够多</translation>
    </message>
    <message>
      <source>{node} is running {other}</source>
      <translation>{node}正在运行{other}</translation>
    </message>
    <message>
      <source>{node} is still live, but the script of {parent} did not tick {other}</source>
      <translation>{node}仍处于活动状态，但{parent}的脚本没有执行{other}</translation>
    </message>
    <message>
      <source>{node} is still running</source>
      <translation>{node}仍在运行</translation>
    </message>
    <message>
      <source>{node} is waiting, with {seconds} s left</source>
      <translation>{node}正在等待，还剩 {seconds} 秒</translation>
    </message>
    <message>
      <source>{node} moved to {other}</source>
      <translation>{node}转换到了{other}</translation>
    </message>
    <message>
      <source>{node} moved to {other} because its state failed</source>
      <translation>{node}转换到了{other}，因为它的状态失败了</translation>
    </message>
    <message>
      <source>{node} moved to {other} because its state succeeded</source>
      <translation>{node}转换到了{other}，因为它的状态成功了</translation>
    </message>
    <message>
      <source>{node} moved to {other} on the event {event}</source>
      <translation>{node}因事件 {event} 转换到了{other}</translation>
    </message>
    <message>
      <source>{node} never runs because it is disabled</source>
      <translation>{node}不会运行，因为它被禁用了</translation>
    </message>
    <message>
      <source>{node} never runs because it is not connected to the root</source>
      <translation>{node}不会运行，因为它没有连接到根节点</translation>
    </message>
    <message>
      <source>{node} never runs because its child is disabled</source>
      <translation>{node}不会运行，因为它的子节点被禁用了</translation>
    </message>
    <message>
      <source>{node} never runs because {other} is disabled</source>
      <translation>{node}不会运行，因为{other}被禁用了</translation>
    </message>
    <message>
      <source>{node} raised an error: {message}</source>
      <translation>{node}出错了：{message}</translation>
    </message>
    <message>
      <source>{node} ran and failed</source>
      <translation>{node}运行后失败了</translation>
    </message>
    <message>
      <source>{node} ran and succeeded</source>
      <translation>{node}运行后成功了</translation>
    </message>
    <message>
      <source>{node} started and is running</source>
      <translation>{node}已开始，正在运行</translation>
    </message>
    <message>
      <source>{node} succeeded</source>
      <translation>{node}成功了</translation>
    </message>
    <message>
      <source>{node} succeeded because all its steps did</source>
      <translation>{node}成功了，因为它的所有步骤都成功了</translation>
    </message>
    <message>
      <source>{node} succeeded because enough of its children did</source>
      <translation>{node}成功了，因为成功的子节点已经足够</translation>
    </message>
    <message>
      <source>{node} succeeded because its final state {other} did</source>
      <translation>{node}成功了，因为它的最终状态{other}成功了</translation>
    </message>
    <message>
      <source>{node} succeeded because its time was up</source>
      <translation>{node}成功了，因为它的时间到了</translation>
    </message>
    <message>
      <source>{node} succeeded because {other} failed</source>
      <translation>{node}成功了，因为{other}失败了</translation>
    </message>
    <message>
      <source>{node} succeeded because {other} has succeeded often enough</source>
      <translation>{node}成功了，因为{other}成功的次数已经足够</translation>
    </message>
    <message>
      <source>{node} succeeded because {other} succeeded</source>
      <translation>{node}成功了，因为{other}成功了</translation>
    </message>
    <message>
      <source>{node} turned the failure of {other} into success</source>
      <translation>{node}把{other}的失败变成了成功</translation>
    </message>
    <message>
      <source>{node} turned the success of {other} into failure</source>
      <translation>{node}把{other}的成功变成了失败</translation>
    </message>
    <message>
      <source>{node} was aborted</source>
      <translation>{node}被中止了</translation>
    </message>
    <message>
      <source>{node} was aborted because an edit removed or moved it</source>
      <translation>{node}被中止了，因为一次修改删除或移动了它</translation>
    </message>
    <message>
      <source>{node} was aborted because its precondition stopped holding</source>
      <translation>{node}被中止了，因为它的前置条件不再成立</translation>
    </message>
    <message>
      <source>{node} was aborted because of an error outside the nodes</source>
      <translation>{node}被中止了，因为节点之外出现了错误</translation>
    </message>
    <message>
      <source>{node} was aborted because the agent was stopped</source>
      <translation>{node}被中止了，因为智能体被停止了</translation>
    </message>
    <message>
      <source>{node} was aborted because the debugger forced the result of {other}</source>
      <translation>{node}被中止了，因为调试器强制了{other}的结果</translation>
    </message>
    <message>
      <source>{node} was aborted because the precondition of {other} stopped holding</source>
      <translation>{node}被中止了，因为{other}的前置条件不再成立</translation>
    </message>
    <message>
      <source>{node} was aborted because the score of {other} was no longer above 0</source>
      <translation>{node}被中止了，因为{other}的得分不再大于 0</translation>
    </message>
    <message>
      <source>{node} was aborted because the time of {other} was up</source>
      <translation>{node}被中止了，因为{other}的时间到了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} began to set up, though it then failed</source>
      <translation>{node}被中止了，因为{other}开始了准备工作（尽管随后失败了）</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} changed state</source>
      <translation>{node}被中止了，因为{other}改变了状态</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} failed</source>
      <translation>{node}被中止了，因为{other}失败了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} finished</source>
      <translation>{node}被中止了，因为{other}结束了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} raised an error</source>
      <translation>{node}被中止了，因为{other}出错了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} succeeded without it</source>
      <translation>{node}被中止了，因为{other}不等它结束就成功了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other} took over</source>
      <translation>{node}被中止了，因为{other}接管了</translation>
    </message>
    <message>
      <source>{node} was aborted because {other}, an earlier step of {parent}, failed</source>
      <translation>{node}被中止了，因为{parent}中靠前的步骤{other}失败了</translation>
    </message>
    <message>
      <source>{node} was aborted because {parent} moved to {other}</source>
      <translation>{node}被中止了，因为{parent}转换到了{other}</translation>
    </message>
    <message>
      <source>{node} was aborted because {parent} moved to {other} on the event {event}</source>
      <translation>{node}被中止了，因为{parent}因事件 {event} 转换到了{other}</translation>
    </message>
    <message>
      <source>{node} was aborted by the script of {other}</source>
      <translation>{node}被{other}的脚本中止了</translation>
    </message>
    <message>
      <source>{node} was cut short because the agent was stopped</source>
      <translation>{node}被打断了，因为智能体被停止了</translation>
    </message>
    <message>
      <source>{node} was cut short because {other} raised an error</source>
      <translation>{node}被打断了，因为{other}出错了</translation>
    </message>
    <message>
      <source>{node} was not in the tree that the agent ran at this tick</source>
      <translation>智能体在这一帧运行的行为树里没有{node}</translation>
    </message>
    <message>
      <source>{node} will run {other} again because it succeeded</source>
      <translation>{node}会再次运行{other}，因为它成功了</translation>
    </message>
    <message>
      <source>{node} will try {other} again because it failed</source>
      <translation>{node}会再次尝试{other}，因为它失败了</translation>
    </message>
    <message>
      <source>{script} gave {score}</source>
      <translation>{script} 得出 {score}</translation>
    </message>
    <message>
      <source>{script} was false</source>
      <translation>{script} 为假</translation>
    </message>
    <message>
      <source>{script} was true</source>
      <translation>{script} 为真</translation>
    </message>
    <message>
      <source>{seconds:.2f} s selected</source>
      <translation>已选择 {seconds:.2f} 秒</translation>
    </message>
    <message>
      <source>{verdict} with {reads}</source>
      <translation>{verdict}，其中 {reads}</translation>
    </message>
  </context>
</TS>
