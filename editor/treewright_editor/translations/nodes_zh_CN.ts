<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A blackboard key that receives the event's data.</source>
      <translation>接收事件数据的黑板键。</translation>
    </message>
    <message>
      <source>Aborts its child and fails once the time is up.</source>
      <translation>时间一到就中止子节点并失败。</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>动作</translation>
    </message>
    <message>
      <source>Actions</source>
      <translation>动作</translation>
    </message>
    <message>
      <source>After an interruption, go on in the same state.</source>
      <translation>被打断后，从原来的状态继续。</translation>
    </message>
    <message>
      <source>All at once</source>
      <translation>同时运行</translation>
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
      <source>An agent's cooldowns with the same key share one deadline.</source>
      <translation>同一智能体中键相同的冷却共用一个截止时间。</translation>
    </message>
    <message>
      <source>Asks the game to do something, and succeeds.</source>
      <translation>请求游戏做某件事，然后成功。</translation>
    </message>
    <message>
      <source>At most {times} times</source>
      <translation>最多 {times} 次</translation>
    </message>
    <message>
      <source>Best score first</source>
      <translation>得分高者优先</translation>
    </message>
    <message>
      <source>By how much a child must beat the running one.</source>
      <translation>子节点的得分需要比运行中的高出多少。</translation>
    </message>
    <message>
      <source>Condition</source>
      <translation>条件</translation>
    </message>
    <message>
      <source>Control</source>
      <translation>控制</translation>
    </message>
    <message>
      <source>Cool down for {seconds} s</source>
      <translation>冷却 {seconds} 秒</translation>
    </message>
    <message>
      <source>Cooldown</source>
      <translation>冷却</translation>
    </message>
    <message>
      <source>Decorators</source>
      <translation>装饰</translation>
    </message>
    <message>
      <source>Each in turn</source>
      <translation>依次运行</translation>
    </message>
    <message>
      <source>Fails when its child finishes, whatever the result.</source>
      <translation>子节点结束时，无论结果如何都失败。</translation>
    </message>
    <message>
      <source>Fails without running its child once it has been used often enough in the agent's life.</source>
      <translation>智能体一生中用够次数后，不再运行子节点，直接失败。</translation>
    </message>
    <message>
      <source>Fails without running its child until some time has passed since the last use.</source>
      <translation>距上次使用未满一定时间时，不运行子节点，直接失败。</translation>
    </message>
    <message>
      <source>Failures allowed; 0 tries for ever.</source>
      <translation>允许失败的次数；0 表示一直重试。</translation>
    </message>
    <message>
      <source>First that works</source>
      <translation>取第一个可行的</translation>
    </message>
    <message>
      <source>Force failure</source>
      <translation>强制失败</translation>
    </message>
    <message>
      <source>Force success</source>
      <translation>强制成功</translation>
    </message>
    <message>
      <source>Give up after {seconds} s</source>
      <translation>{seconds} 秒后放弃</translation>
    </message>
    <message>
      <source>Goes to the game with the request.</source>
      <translation>随请求一起交给游戏。</translation>
    </message>
    <message>
      <source>How long it stays closed.</source>
      <translation>冷却持续多久。</translation>
    </message>
    <message>
      <source>How long the child may run.</source>
      <translation>子节点最多可运行多久。</translation>
    </message>
    <message>
      <source>How long to wait.</source>
      <translation>等待多久。</translation>
    </message>
    <message>
      <source>How many failures make it fail.</source>
      <translation>多少个失败即算失败。</translation>
    </message>
    <message>
      <source>How many must succeed; all if empty.</source>
      <translation>需要多少个成功；留空表示全部。</translation>
    </message>
    <message>
      <source>How many uses are allowed.</source>
      <translation>允许使用的次数。</translation>
    </message>
    <message>
      <source>In random order</source>
      <translation>按随机顺序</translation>
    </message>
    <message>
      <source>Invert</source>
      <translation>取反</translation>
    </message>
    <message>
      <source>Keeps running for a time, then succeeds.</source>
      <translation>持续运行一段时间，然后成功。</translation>
    </message>
    <message>
      <source>Limit</source>
      <translation>限次</translation>
    </message>
    <message>
      <source>On event</source>
      <translation>事件触发</translation>
    </message>
    <message>
      <source>On {event}</source>
      <translation>收到 {event} 时</translation>
    </message>
    <message>
      <source>One state at a time</source>
      <translation>每次处于一个状态</translation>
    </message>
    <message>
      <source>Parallel</source>
      <translation>并行</translation>
    </message>
    <message>
      <source>Random selector</source>
      <translation>随机选择</translation>
    </message>
    <message>
      <source>Repeat</source>
      <translation>重复</translation>
    </message>
    <message>
      <source>Repeat for ever</source>
      <translation>一直重复</translation>
    </message>
    <message>
      <source>Repeat {times} times</source>
      <translation>重复 {times} 次</translation>
    </message>
    <message>
      <source>Request</source>
      <translation>请求</translation>
    </message>
    <message>
      <source>Request {name}</source>
      <translation>请求 {name}</translation>
    </message>
    <message>
      <source>Retry</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Run a script</source>
      <translation>运行脚本</translation>
    </message>
    <message>
      <source>Run {tree}</source>
      <translation>运行 {tree}</translation>
    </message>
    <message>
      <source>Runs all its unfinished children at every tick, until enough have succeeded or failed.</source>
      <translation>每帧运行所有未结束的子节点，直到足够多的子节点成功或失败。</translation>
    </message>
    <message>
      <source>Runs another tree on the same blackboard. Its arguments are that tree's parameters.</source>
      <translation>在同一块黑板上运行另一棵行为树。它的参数就是那棵树的树参数。</translation>
    </message>
    <message>
      <source>Runs its child again after each failure, once a tick, and succeeds when the child succeeds.</source>
      <translation>子节点每次失败后再次运行它（每帧一次），子节点成功时成功。</translation>
    </message>
    <message>
      <source>Runs its child again after each success, once a tick, and fails when the child fails.</source>
      <translation>子节点每次成功后再次运行它（每帧一次），子节点失败时失败。</translation>
    </message>
    <message>
      <source>Runs its children in order until one does not succeed.</source>
      <translation>按顺序运行子节点，直到有一个没有成功。</translation>
    </message>
    <message>
      <source>Runs its update script, which returns SUCCESS, FAILURE or RUNNING.</source>
      <translation>运行 update 脚本，脚本返回 SUCCESS、FAILURE 或 RUNNING。</translation>
    </message>
    <message>
      <source>Runs one child, its current state, and moves between them by transitions.</source>
      <translation>只运行作为当前状态的那个子节点，并通过转换在状态间切换。</translation>
    </message>
    <message>
      <source>Seconds between scorings; only on entry if empty.</source>
      <translation>两次评分间隔的秒数；留空则只在进入时评分。</translation>
    </message>
    <message>
      <source>Selector</source>
      <translation>选择</translation>
    </message>
    <message>
      <source>Sequence</source>
      <translation>顺序</translation>
    </message>
    <message>
      <source>Set</source>
      <translation>赋值</translation>
    </message>
    <message>
      <source>Set {key} to {value}</source>
      <translation>将 {key} 设为 {value}</translation>
    </message>
    <message>
      <source>Shuffles its children by their weights on entry, then tries them until one does not fail.</source>
      <translation>进入时按权重打乱子节点，然后逐个尝试，直到有一个没有失败。</translation>
    </message>
    <message>
      <source>Start from the first child at every tick, instead of resuming at the running one.</source>
      <translation>每帧都从第一个子节点开始，而不是从运行中的那个继续。</translation>
    </message>
    <message>
      <source>Starts its child only in a tick that has the event.</source>
      <translation>只在收到该事件的那一帧启动子节点。</translation>
    </message>
    <message>
      <source>State machine</source>
      <translation>状态机</translation>
    </message>
    <message>
      <source>Subtree</source>
      <translation>子树</translation>
    </message>
    <message>
      <source>Succeeds if its test is true, and fails otherwise.</source>
      <translation>判断为真则成功，否则失败。</translation>
    </message>
    <message>
      <source>Succeeds when its child finishes, whatever the result.</source>
      <translation>子节点结束时，无论结果如何都成功。</translation>
    </message>
    <message>
      <source>Successes needed; 0 repeats for ever.</source>
      <translation>需要成功的次数；0 表示一直重复。</translation>
    </message>
    <message>
      <source>Swap the result</source>
      <translation>成败互换</translation>
    </message>
    <message>
      <source>Test a condition</source>
      <translation>判断条件</translation>
    </message>
    <message>
      <source>The blackboard key to write.</source>
      <translation>要写入的黑板键。</translation>
    </message>
    <message>
      <source>The event that opens it.</source>
      <translation>触发它的事件。</translation>
    </message>
    <message>
      <source>The value; empty clears the key.</source>
      <translation>要写入的值；留空则清除该键。</translation>
    </message>
    <message>
      <source>Timeout</source>
      <translation>超时</translation>
    </message>
    <message>
      <source>Tries its children from the highest score down, leaving out scores of 0 or less.</source>
      <translation>按得分从高到低尝试子节点，跳过得分不大于 0 的。</translation>
    </message>
    <message>
      <source>Tries its children in order until one does not fail.</source>
      <translation>按顺序尝试子节点，直到有一个没有失败。</translation>
    </message>
    <message>
      <source>Try until it works</source>
      <translation>重试直到成功</translation>
    </message>
    <message>
      <source>Try {times} times</source>
      <translation>尝试 {times} 次</translation>
    </message>
    <message>
      <source>Turns success into failure, and back.</source>
      <translation>把成功变为失败，把失败变为成功。</translation>
    </message>
    <message>
      <source>Utility</source>
      <translation>效用</translation>
    </message>
    <message>
      <source>Wait</source>
      <translation>等待</translation>
    </message>
    <message>
      <source>Wait {seconds} s</source>
      <translation>等待 {seconds} 秒</translation>
    </message>
    <message>
      <source>What counts: a success, being entered, or being left in any way.</source>
      <translation>以什么为准：成功、进入，还是以任何方式离开。</translation>
    </message>
    <message>
      <source>What the game is asked for.</source>
      <translation>向游戏请求什么。</translation>
    </message>
    <message>
      <source>Writes a value to the blackboard, and succeeds.</source>
      <translation>向黑板写入一个值，然后成功。</translation>
    </message>
  </context>
</TS>
