<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>"children" has only count, tick and abort</source>
      <translation>"children" 只有 count、tick 和 abort</translation>
    </message>
    <message>
      <source>"on" should be "success" or "failure", not "{0}"</source>
      <translation>"on" 应为 "success" 或 "failure"，而不是 "{0}"</translation>
    </message>
    <message>
      <source>"weight" should be 0 or more, not {0}</source>
      <translation>"weight" 应不小于 0，而不是 {0}</translation>
    </message>
    <message>
      <source>"{0}" cannot be an id</source>
      <translation>"{0}" 不能用作 id</translation>
    </message>
    <message>
      <source>"{0}" has no "{1}"</source>
      <translation>"{0}" 没有 "{1}"</translation>
    </message>
    <message>
      <source>"{0}" is a JSON export</source>
      <translation>"{0}" 是 JSON 导出文件</translation>
    </message>
    <message>
      <source>"{0}" is a choice with nothing to choose</source>
      <translation>"{0}" 是选项类型，却没有可选的值</translation>
    </message>
    <message>
      <source>"{0}" is a field, not a method</source>
      <translation>"{0}" 是字段，不是方法</translation>
    </message>
    <message>
      <source>"{0}" is a method</source>
      <translation>"{0}" 是方法</translation>
    </message>
    <message>
      <source>"{0}" is empty</source>
      <translation>"{0}" 为空</translation>
    </message>
    <message>
      <source>"{0}" is given by Treewright, and assigning to it has no lasting effect</source>
      <translation>"{0}" 由 Treewright 提供，给它赋值不会保留</translation>
    </message>
    <message>
      <source>"{0}" is nil here, as only scripts see modules</source>
      <translation>"{0}" 在这里是 nil，因为只有脚本能看到模块</translation>
    </message>
    <message>
      <source>"{0}" is nil here: it is only given to {1}</source>
      <translation>"{0}" 在这里是 nil：它只提供给 {1}</translation>
    </message>
    <message>
      <source>"{0}" means something only under a "{1}"</source>
      <translation>"{0}" 只在 "{1}" 之下才有意义</translation>
    </message>
    <message>
      <source>"{0}" should be at least {1}, not {2}</source>
      <translation>"{0}" 应不小于 {1}，而不是 {2}</translation>
    </message>
    <message>
      <source>"{0}" should be at most {1}, not {2}</source>
      <translation>"{0}" 应不大于 {1}，而不是 {2}</translation>
    </message>
    <message>
      <source>"{0}" should be the id of one of the machine's states</source>
      <translation>"{0}" 应为此状态机中某个状态的 id</translation>
    </message>
    <message>
      <source>"{0}" should be {1}, not {2}</source>
      <translation>"{0}" 应为{1}，而不是 {2}</translation>
    </message>
    <message>
      <source>Extra data</source>
      <translation>Extra data</translation>
    </message>
    <message>
      <source>FAILURE is text, so a test takes it as true</source>
      <translation>FAILURE 是文本，条件会把它当作真</translation>
    </message>
    <message>
      <source>File name too long</source>
      <translation>文件名过长</translation>
    </message>
    <message>
      <source>Invalid \</source>
      <translation>Invalid \</translation>
    </message>
    <message>
      <source>Invalid control</source>
      <translation>Invalid control</translation>
    </message>
    <message>
      <source>Invalid control character</source>
      <translation>Invalid control character</translation>
    </message>
    <message>
      <source>Is a directory</source>
      <translation>这是文件夹，不是文件</translation>
    </message>
    <message>
      <source>JSON needs straight double quotes (") in place of {0}</source>
      <translation>JSON 要用半角双引号 (")，不能用 {0}</translation>
    </message>
    <message>
      <source>Lua has no "{0}.{1}"</source>
      <translation>Lua 没有 "{0}.{1}"</translation>
    </message>
    <message>
      <source>Lua has no += or ++</source>
      <translation>Lua 没有 += 和 ++</translation>
    </message>
    <message>
      <source>Lua syntax: {0}</source>
      <translation>Lua 语法错误：{0}</translation>
    </message>
    <message>
      <source>Lua writes ! as "not"</source>
      <translation>Lua 中 ! 写作 "not"</translation>
    </message>
    <message>
      <source>Lua writes "not equal" as ~=</source>
      <translation>Lua 中“不等于”写作 ~=</translation>
    </message>
    <message>
      <source>Lua writes &amp;&amp; as "and"</source>
      <translation>Lua 中 &amp;&amp; 写作 "and"</translation>
    </message>
    <message>
      <source>Lua writes elif as "elseif"</source>
      <translation>Lua 中 elif 写作 "elseif"</translation>
    </message>
    <message>
      <source>Lua writes || as "or"</source>
      <translation>Lua 中 || 写作 "or"</translation>
    </message>
    <message>
      <source>Lua {0}</source>
      <translation>Lua {0}</translation>
    </message>
    <message>
      <source>No space left on device</source>
      <translation>磁盘空间不足</translation>
    </message>
    <message>
      <source>No such file or directory</source>
      <translation>文件或文件夹不存在</translation>
    </message>
    <message>
      <source>Permission denied</source>
      <translation>没有访问权限</translation>
    </message>
    <message>
      <source>Read-only file system</source>
      <translation>磁盘是只读的</translation>
    </message>
    <message>
      <source>The file is read-only</source>
      <translation>文件是只读的</translation>
    </message>
    <message>
      <source>Unterminated string</source>
      <translation>Unterminated string</translation>
    </message>
    <message>
      <source>`treewright merge` merges by node</source>
      <translation>`treewright merge` 可以按节点合并</translation>
    </message>
    <message>
      <source>a Lua comment starts with --</source>
      <translation>Lua 注释以 -- 开头</translation>
    </message>
    <message>
      <source>a child of a utility node needs a score</source>
      <translation>效用节点的子节点需要评分</translation>
    </message>
    <message>
      <source>a closing bracket is missing, or it was cut short</source>
      <translation>缺少右括号，或文件被截断</translation>
    </message>
    <message>
      <source>a condition needs a test</source>
      <translation>条件节点需要判断表达式</translation>
    </message>
    <message>
      <source>a handler</source>
      <translation>事件处理</translation>
    </message>
    <message>
      <source>a key that is not plain ASCII goes in brackets, as in bb["…"]</source>
      <translation>含有中文等字符的键要写在方括号里，如 bb["…"]</translation>
    </message>
    <message>
      <source>a list</source>
      <translation>列表</translation>
    </message>
    <message>
      <source>a merge left conflicts here</source>
      <translation>合并在这里留下了冲突</translation>
    </message>
    <message>
      <source>a node's precondition, score and arguments come before it</source>
      <translation>节点的前置条件、评分和参数在它之前求值</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>数字</translation>
    </message>
    <message>
      <source>a parameter's default cannot be Lua</source>
      <translation>树参数的默认值不能是 Lua</translation>
    </message>
    <message>
      <source>a state is a direct child of the machine</source>
      <translation>状态必须是状态机的直接子节点</translation>
    </message>
    <message>
      <source>a subtree needs a "tree"</source>
      <translation>子树节点需要 "tree"</translation>
    </message>
    <message>
      <source>a type cannot be called "{0}", which is built in</source>
      <translation>类型不能叫 "{0}"，这是内置类型</translation>
    </message>
    <message>
      <source>a type of the kind "{0}" has no "{1}"</source>
      <translation>"{0}" 类的类型没有 "{1}"</translation>
    </message>
    <message>
      <source>a value</source>
      <translation>一个值</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>整数</translation>
    </message>
    <message>
      <source>add a node, or connect a loose one</source>
      <translation>请添加节点，或连上一个游离节点</translation>
    </message>
    <message>
      <source>add a transition to it from one that can</source>
      <translation>请从可到达的状态添加一条指向它的转换</translation>
    </message>
    <message>
      <source>add it to the tree's blackboard</source>
      <translation>请把它加入行为树的黑板</translation>
    </message>
    <message>
      <source>allow it some time</source>
      <translation>请给它一些时间</translation>
    </message>
    <message>
      <source>an expression is written {"lua": "…"}</source>
      <translation>表达式写作 {"lua": "…"}</translation>
    </message>
    <message>
      <source>an object</source>
      <translation>对象</translation>
    </message>
    <message>
      <source>an on_enter in this subtree</source>
      <translation>此子树中的某个 on_enter</translation>
    </message>
    <message>
      <source>argument</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>assign it or remove it</source>
      <translation>请把它赋给变量，或删除它</translation>
    </message>
    <message>
      <source>at least one child</source>
      <translation>至少一个子节点</translation>
    </message>
    <message>
      <source>call it with a colon: self:{0}(…)</source>
      <translation>请用冒号调用：self:{0}(…)</translation>
    </message>
    <message>
      <source>call it with a dot: children.{0}(i)</source>
      <translation>请用点号调用：children.{0}(i)</translation>
    </message>
    <message>
      <source>call the script "{0}"</source>
      <translation>请把脚本命名为 "{0}"</translation>
    </message>
    <message>
      <source>cannot be read: {0}</source>
      <translation>无法读取：{0}</translation>
    </message>
    <message>
      <source>check the project's "lua"</source>
      <translation>请检查项目的 "lua"</translation>
    </message>
    <message>
      <source>choose another</source>
      <translation>请换一个</translation>
    </message>
    <message>
      <source>choose another name</source>
      <translation>请换一个名称</translation>
    </message>
    <message>
      <source>choose the file that it runs</source>
      <translation>请选择它要运行的文件</translation>
    </message>
    <message>
      <source>compare with ==, not =</source>
      <translation>比较要用 ==，不是 =</translation>
    </message>
    <message>
      <source>connect a node below it</source>
      <translation>请在它下面连接一个节点</translation>
    </message>
    <message>
      <source>correct the path</source>
      <translation>请更正路径</translation>
    </message>
    <message>
      <source>declare it "local"</source>
      <translation>请用 "local" 声明它</translation>
    </message>
    <message>
      <source>declare it in the project's "types"</source>
      <translation>请在项目的 "types" 中声明它</translation>
    </message>
    <message>
      <source>declare it, or remove it</source>
      <translation>请声明它，或删除它</translation>
    </message>
    <message>
      <source>did you mean "{0}"?</source>
      <translation>是不是想写 "{0}"？</translation>
    </message>
    <message>
      <source>elsewhere, use event(name)</source>
      <translation>在别处请用 event(name)</translation>
    </message>
    <message>
      <source>enable it</source>
      <translation>请启用它</translation>
    </message>
    <message>
      <source>enable one, or disable it too</source>
      <translation>请启用一个，或把它也禁用</translation>
    </message>
    <message>
      <source>end it with "return" and a value</source>
      <translation>请以 "return" 和一个值结尾</translation>
    </message>
    <message>
      <source>end it with "return" and its table</source>
      <translation>请以 "return" 和它的表结尾</translation>
    </message>
    <message>
      <source>every child of this {0} is disabled</source>
      <translation>这个 {0} 的所有子节点都被禁用了</translation>
    </message>
    <message>
      <source>expected ":" after the key, but found {0}</source>
      <translation>键后面应为 ":"，却是 {0}</translation>
    </message>
    <message>
      <source>expected a JSON value, but found {0}</source>
      <translation>应为 JSON 值，却是 {0}</translation>
    </message>
    <message>
      <source>expected a comma or a closing bracket here (a " inside text is written \")</source>
      <translation>这里应为逗号或右括号（文本中的 " 写作 \"）</translation>
    </message>
    <message>
      <source>expected a key in double quotes, but found {0}</source>
      <translation>应为带双引号的键，却是 {0}</translation>
    </message>
    <message>
      <source>export the one you want alone</source>
      <translation>请单独导出需要的那一棵</translation>
    </message>
    <message>
      <source>fails</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>found the full-width "{0}"</source>
      <translation>出现了全角的 "{0}"</translation>
    </message>
    <message>
      <source>from Lua 5.2 on, goto is a keyword</source>
      <translation>从 Lua 5.2 起，goto 是关键字</translation>
    </message>
    <message>
      <source>give a plain value, and Lua in the subtree node</source>
      <translation>请给一个普通值，把 Lua 写在子树节点上</translation>
    </message>
    <message>
      <source>give each node its own</source>
      <translation>请给每个节点各自的 id</translation>
    </message>
    <message>
      <source>give false instead</source>
      <translation>请改为 false</translation>
    </message>
    <message>
      <source>give it an "event", an "on" or a "when"</source>
      <translation>请给它 "event"、"on" 或 "when"</translation>
    </message>
    <message>
      <source>give it one, such as "{0}"</source>
      <translation>请指定一个，例如 "{0}"</translation>
    </message>
    <message>
      <source>give it {0}</source>
      <translation>请给它{0}</translation>
    </message>
    <message>
      <source>give that a precondition, or move it last</source>
      <translation>请给那个节点加前置条件，或把它移到最后</translation>
    </message>
    <message>
      <source>give the module another name</source>
      <translation>请给模块换一个名称</translation>
    </message>
    <message>
      <source>guard it with a precondition</source>
      <translation>请用前置条件限制它</translation>
    </message>
    <message>
      <source>has more than the limit of {0} locals</source>
      <translation>的局部变量超过了 {0} 个的上限</translation>
    </message>
    <message>
      <source>has more than the limit of {0} nested blocks</source>
      <translation>的嵌套块超过了 {0} 层的上限</translation>
    </message>
    <message>
      <source>have the script pass it in</source>
      <translation>请由脚本把它传进来</translation>
    </message>
    <message>
      <source>here the script is called "{0}"</source>
      <translation>这里的脚本叫 "{0}"</translation>
    </message>
    <message>
      <source>if it does, add it to the project's "owner"</source>
      <translation>如果确实有，请把它加入项目的 "owner"</translation>
    </message>
    <message>
      <source>if the game adds it, add "{0}" to the project's "globals"</source>
      <translation>如果游戏添加了它，请把 "{0}" 加入项目的 "globals"</translation>
    </message>
    <message>
      <source>if the game has it, add it to the project's "globals"</source>
      <translation>如果游戏里有它，请把它加入项目的 "globals"</translation>
    </message>
    <message>
      <source>if the game sends it, add it to the project's "events"</source>
      <translation>如果游戏会发送它，请把它加入项目的 "events"</translation>
    </message>
    <message>
      <source>in a script, use math.huge or 0/0</source>
      <translation>在脚本中请用 math.huge 或 0/0</translation>
    </message>
    <message>
      <source>in the type "{0}": {1}</source>
      <translation>在类型 "{0}" 中：{1}</translation>
    </message>
    <message>
      <source>install it, or name "FILE.py:CLASS"</source>
      <translation>请安装它，或写成 "FILE.py:CLASS"</translation>
    </message>
    <message>
      <source>is larger than the limit of {0} KB</source>
      <translation>超过了 {0} KB 的上限</translation>
    </message>
    <message>
      <source>is nested too close to Lua's limit of 200 levels</source>
      <translation>的嵌套太接近 Lua 的 200 层上限</translation>
    </message>
    <message>
      <source>it declares none</source>
      <translation>它没有声明参数</translation>
    </message>
    <message>
      <source>it takes {0}</source>
      <translation>它接受 {0}</translation>
    </message>
    <message>
      <source>keep just the function's body</source>
      <translation>请只保留函数体</translation>
    </message>
    <message>
      <source>let that finish, or use a parallel</source>
      <translation>请让那个节点能够结束，或改用并行</translation>
    </message>
    <message>
      <source>list its "choices"</source>
      <translation>请列出它的 "choices"</translation>
    </message>
    <message>
      <source>local {0}</source>
      <translation>local {0}</translation>
    </message>
    <message>
      <source>look for a bracket that closes too early</source>
      <translation>请查找过早闭合的括号</translation>
    </message>
    <message>
      <source>lupa has no {0} here, so scripts are not checked for it</source>
      <translation>这里的 lupa 没有 {0}，因此不针对它检查脚本</translation>
    </message>
    <message>
      <source>more follows the end of the JSON</source>
      <translation>JSON 结束后还有内容</translation>
    </message>
    <message>
      <source>move some of it into a module</source>
      <translation>请把一部分移到模块中</translation>
    </message>
    <message>
      <source>move the set-up to the sequence's on_enter</source>
      <translation>请把准备工作移到顺序节点的 on_enter</translation>
    </message>
    <message>
      <source>name the {0} file that it was made from</source>
      <translation>请指定生成它的 {0} 文件</translation>
    </message>
    <message>
      <source>no world called "{0}" is installed</source>
      <translation>没有安装名为 "{0}" 的世界</translation>
    </message>
    <message>
      <source>nothing sets the blackboard key "{0}"</source>
      <translation>没有任何地方设置黑板键 "{0}"</translation>
    </message>
    <message>
      <source>nothing triggers this transition</source>
      <translation>这条转换没有触发条件</translation>
    </message>
    <message>
      <source>on_enter, update, test and on_exit</source>
      <translation>on_enter、update、test 和 on_exit</translation>
    </message>
    <message>
      <source>one child</source>
      <translation>一个子节点</translation>
    </message>
    <message>
      <source>only a whole argument is evaluated</source>
      <translation>只有整个参数才会被求值</translation>
    </message>
    <message>
      <source>or remove all its scripts, for the game to bind it</source>
      <translation>或者删除它的所有脚本，交给游戏绑定</translation>
    </message>
    <message>
      <source>outside quotes, use only plain ASCII letters and punctuation</source>
      <translation>引号之外只能使用半角英文字母和标点</translation>
    </message>
    <message>
      <source>parameter</source>
      <translation>树参数</translation>
    </message>
    <message>
      <source>passes a limit of Lua's with the names that it is given: {0}</source>
      <translation>加上提供给它的名称后超出了 Lua 的限制：{0}</translation>
    </message>
    <message>
      <source>property name</source>
      <translation>property name</translation>
    </message>
    <message>
      <source>put "return" before it, or use a condition node</source>
      <translation>请在前面加 "return"，或改用条件节点</translation>
    </message>
    <message>
      <source>put them all in a sequence</source>
      <translation>请把它们都放进一个顺序节点</translation>
    </message>
    <message>
      <source>put them in a sequence or a selector</source>
      <translation>请把它们放进顺序或选择节点</translation>
    </message>
    <message>
      <source>raise it, or disable the node</source>
      <translation>请调高它，或禁用此节点</translation>
    </message>
    <message>
      <source>read it as self.{0}</source>
      <translation>请写作 self.{0}</translation>
    </message>
    <message>
      <source>remove it</source>
      <translation>请删除它</translation>
    </message>
    <message>
      <source>remove it or add the other half</source>
      <translation>请删除它，或补上另一半</translation>
    </message>
    <message>
      <source>remove it, and the one at the other end</source>
      <translation>请删除它，以及另一端的那一行</translation>
    </message>
    <message>
      <source>remove it, or make the node's type "{0}"</source>
      <translation>请删除它，或把节点类型改为 "{0}"</translation>
    </message>
    <message>
      <source>remove the quotes</source>
      <translation>请去掉引号</translation>
    </message>
    <message>
      <source>reorder them</source>
      <translation>请调整它们的顺序</translation>
    </message>
    <message>
      <source>resolve them in the editor, or with `treewright merge --take`</source>
      <translation>请在编辑器中解决，或使用 `treewright merge --take`</translation>
    </message>
    <message>
      <source>return RUNNING, SUCCESS or FAILURE</source>
      <translation>请返回 RUNNING、SUCCESS 或 FAILURE</translation>
    </message>
    <message>
      <source>return SUCCESS, FAILURE or RUNNING</source>
      <translation>请返回 SUCCESS、FAILURE 或 RUNNING</translation>
    </message>
    <message>
      <source>returning {0} is an error when it runs</source>
      <translation>返回 {0} 会在运行时出错</translation>
    </message>
    <message>
      <source>save the file as UTF-8, or name its "encoding" where the project lists the module</source>
      <translation>请将文件另存为 UTF-8，或在项目的模块列表中指明它的 "encoding"</translation>
    </message>
    <message>
      <source>save the file as UTF-8, or run `treewright convert` on it with its --encoding</source>
      <translation>请将文件另存为 UTF-8，或对它运行 `treewright convert` 并用 --encoding 指明编码</translation>
    </message>
    <message>
      <source>scripts already have a "{0}"</source>
      <translation>脚本中已经有 "{0}"</translation>
    </message>
    <message>
      <source>scripts could not write "{0}"</source>
      <translation>脚本中无法写出 "{0}"</translation>
    </message>
    <message>
      <source>scripts have no "agent"</source>
      <translation>脚本中没有 "agent"</translation>
    </message>
    <message>
      <source>some paths return a status, but this one returns nothing, which is success</source>
      <translation>有些路径返回了状态，而这条路径没有返回值，会被当作成功</translation>
    </message>
    <message>
      <source>split it up</source>
      <translation>请拆分它</translation>
    </message>
    <message>
      <source>succeeds</source>
      <translation>成功</translation>
    </message>
    <message>
      <source>swap them</source>
      <translation>请对调它们</translation>
    </message>
    <message>
      <source>text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>text {0}</source>
      <translation>文本 {0}</translation>
    </message>
    <message>
      <source>the Lua expression is empty</source>
      <translation>Lua 表达式为空</translation>
    </message>
    <message>
      <source>the blackboard declares no key "{0}"</source>
      <translation>黑板没有声明键 "{0}"</translation>
    </message>
    <message>
      <source>the caption shows "{0}", which is not an argument</source>
      <translation>说明文字中的 "{0}" 不是参数</translation>
    </message>
    <message>
      <source>the default: {0}</source>
      <translation>默认值：{0}</translation>
    </message>
    <message>
      <source>the file declares the encoding "{0}", but also reads as UTF-8</source>
      <translation>文件声明的编码是“{0}”，但也能按 UTF-8 读取</translation>
    </message>
    <message>
      <source>the file declares the unknown encoding "{0}"</source>
      <translation>文件声明了未知的编码“{0}”</translation>
    </message>
    <message>
      <source>the file ends too early</source>
      <translation>文件过早结束</translation>
    </message>
    <message>
      <source>the file holds version control's conflict markers</source>
      <translation>文件中有版本控制的冲突标记</translation>
    </message>
    <message>
      <source>the file is empty</source>
      <translation>文件是空的</translation>
    </message>
    <message>
      <source>the file is larger than the limit of {0} MB</source>
      <translation>文件超过了 {0} MB 的上限</translation>
    </message>
    <message>
      <source>the id "{0}" is used twice</source>
      <translation>id "{0}" 重复使用</translation>
    </message>
    <message>
      <source>the invisible character U+{0}</source>
      <translation>不可见字符 U+{0}</translation>
    </message>
    <message>
      <source>the key "{0}" is given twice</source>
      <translation>键 "{0}" 出现了两次</translation>
    </message>
    <message>
      <source>the machine has no state with the id "{0}"</source>
      <translation>状态机中没有 id 为 "{0}" 的状态</translation>
    </message>
    <message>
      <source>the minimum of "{0}" is above its maximum</source>
      <translation>"{0}" 的最小值大于最大值</translation>
    </message>
    <message>
      <source>the module returns nothing, so scripts see nil</source>
      <translation>模块没有返回值，脚本看到的是 nil</translation>
    </message>
    <message>
      <source>the module's file "{0}": {1}</source>
      <translation>模块文件 "{0}"：{1}</translation>
    </message>
    <message>
      <source>the name of a blackboard key</source>
      <translation>黑板键的名称</translation>
    </message>
    <message>
      <source>the node has no "type"</source>
      <translation>节点没有 "type"</translation>
    </message>
    <message>
      <source>the owner has no "{0}"</source>
      <translation>宿主没有 "{0}"</translation>
    </message>
    <message>
      <source>the path starts at the project's folder</source>
      <translation>路径从项目文件夹算起</translation>
    </message>
    <message>
      <source>the path starts at {0}</source>
      <translation>路径从{0}算起</translation>
    </message>
    <message>
      <source>the project's folder</source>
      <translation>项目文件夹</translation>
    </message>
    <message>
      <source>the root is disabled, or is a decorator of a disabled node</source>
      <translation>根节点被禁用，或是被禁用节点的装饰节点</translation>
    </message>
    <message>
      <source>the script returns nothing, so its value is always nil</source>
      <translation>脚本没有返回值，因此它的值总是 nil</translation>
    </message>
    <message>
      <source>the script {0}</source>
      <translation>脚本{0}</translation>
    </message>
    <message>
      <source>the subtree "{0}" cannot be opened</source>
      <translation>无法打开子树 "{0}"</translation>
    </message>
    <message>
      <source>the subtrees form a cycle: {0}</source>
      <translation>子树形成了循环：{0}</translation>
    </message>
    <message>
      <source>the text on this line has no closing "</source>
      <translation>这一行的文本缺少结尾的 "</translation>
    </message>
    <message>
      <source>the tree has more than the limit of {0} nodes</source>
      <translation>行为树超过了 {0} 个节点的上限</translation>
    </message>
    <message>
      <source>the tree has no root</source>
      <translation>行为树没有根节点</translation>
    </message>
    <message>
      <source>the tree is nested more deeply than the limit of {0} levels</source>
      <translation>行为树的嵌套超过了 {0} 层的上限</translation>
    </message>
    <message>
      <source>the type of "{0}" should be {1}</source>
      <translation>"{0}" 的类型应为 {1}</translation>
    </message>
    <message>
      <source>the update of a control type</source>
      <translation>控制类型的 update</translation>
    </message>
    <message>
      <source>there is no "{0}"</source>
      <translation>"{0}" 不存在</translation>
    </message>
    <message>
      <source>there is no tree "{0}"</source>
      <translation>行为树 "{0}" 不存在</translation>
    </message>
    <message>
      <source>there is no tree "{0}"{1}</source>
      <translation>行为树 "{0}" 不存在{1}</translation>
    </message>
    <message>
      <source>there is no {0} "{1}", so it is nil</source>
      <translation>没有{0} "{1}"，因此它是 nil</translation>
    </message>
    <message>
      <source>there it is "{0}"</source>
      <translation>在那里它叫 "{0}"</translation>
    </message>
    <message>
      <source>this \ starts no escape</source>
      <translation>这个 \ 不是转义的开头</translation>
    </message>
    <message>
      <source>this and the {0} after it never run</source>
      <translation>此节点及其后的 {0} 个永远不会运行</translation>
    </message>
    <message>
      <source>this assigns the global "{0}" in the game</source>
      <translation>这会给游戏中的全局变量 "{0}" 赋值</translation>
    </message>
    <message>
      <source>this assigns the global "{0}", which all agents share</source>
      <translation>这会给全局变量 "{0}" 赋值，而它由所有智能体共用</translation>
    </message>
    <message>
      <source>this comment is never closed</source>
      <translation>这条注释没有结束</translation>
    </message>
    <message>
      <source>this export holds several trees ({0})</source>
      <translation>这个导出文件含有多棵行为树（{0}）</translation>
    </message>
    <message>
      <source>this file's folder</source>
      <translation>此文件所在的文件夹</translation>
    </message>
    <message>
      <source>this integer does not fit Lua's 64 bits</source>
      <translation>这个整数超出了 Lua 的 64 位范围</translation>
    </message>
    <message>
      <source>this is always false, so the node never runs</source>
      <translation>它总为假，因此节点永远不会运行</translation>
    </message>
    <message>
      <source>this is never taken, as its state never ends in {0}</source>
      <translation>它永远不会发生，因为它的状态从不以 {0} 结束</translation>
    </message>
    <message>
      <source>this is never taken, as transitions.{0} always matches first</source>
      <translation>它永远不会发生，因为 transitions.{0} 总是先匹配</translation>
    </message>
    <message>
      <source>this is not a file</source>
      <translation>这不是文件</translation>
    </message>
    <message>
      <source>this is not a valid path</source>
      <translation>这不是有效的路径</translation>
    </message>
    <message>
      <source>this is not {0} text</source>
      <translation>这不是 {0} 文本</translation>
    </message>
    <message>
      <source>this is only an expression, and its value would be lost</source>
      <translation>这只是一个表达式，它的值会被丢弃</translation>
    </message>
    <message>
      <source>this line of ``` is Markdown</source>
      <translation>这一行 ``` 是 Markdown</translation>
    </message>
    <message>
      <source>this never runs</source>
      <translation>此节点永远不会运行</translation>
    </message>
    <message>
      <source>this never runs, as its score is 0</source>
      <translation>此节点永远不会运行，因为评分为 0</translation>
    </message>
    <message>
      <source>this never runs, as its timeout is 0 s</source>
      <translation>此节点永远不会运行，因为超时为 0 秒</translation>
    </message>
    <message>
      <source>this never runs, as its weight is 0</source>
      <translation>此节点永远不会运行，因为权重为 0</translation>
    </message>
    <message>
      <source>this number has too many digits</source>
      <translation>这个数字的位数太多</translation>
    </message>
    <message>
      <source>this on_enter</source>
      <translation>这个 on_enter</translation>
    </message>
    <message>
      <source>this only defines "{0}", and nothing calls it</source>
      <translation>这里只定义了 "{0}"，却没有调用它</translation>
    </message>
    <message>
      <source>this result is ignored, as only an update gives one</source>
      <translation>这个结果会被忽略，只有 update 才给出结果</translation>
    </message>
    <message>
      <source>this state cannot be reached</source>
      <translation>无法到达此状态</translation>
    </message>
    <message>
      <source>this text has no closing "</source>
      <translation>这段文本缺少结尾的 "</translation>
    </message>
    <message>
      <source>this type needs a "{0}"</source>
      <translation>此类型需要 "{0}"</translation>
    </message>
    <message>
      <source>this value is nested more deeply than the limit of {0} levels</source>
      <translation>这个值的嵌套超过了 {0} 层的上限</translation>
    </message>
    <message>
      <source>to go round again, use a repeat node</source>
      <translation>要重复执行，请用重复节点</translation>
    </message>
    <message>
      <source>to refuse, use a precondition</source>
      <translation>要拒绝运行，请用前置条件</translation>
    </message>
    <message>
      <source>to switch a node off, disable it</source>
      <translation>要关闭节点，请禁用它</translation>
    </message>
    <message>
      <source>true or false</source>
      <translation> true 或 false</translation>
    </message>
    <message>
      <source>type "{0}"</source>
      <translation>请输入 "{0}"</translation>
    </message>
    <message>
      <source>type a name</source>
      <translation>请输入名称</translation>
    </message>
    <message>
      <source>type an expression, such as 1</source>
      <translation>请输入表达式，例如 1</translation>
    </message>
    <message>
      <source>type an expression, such as self.hp &lt; 20</source>
      <translation>请输入表达式，例如 self.hp &lt; 20</translation>
    </message>
    <message>
      <source>type one, or give a plain value</source>
      <translation>请输入表达式，或给一个普通值</translation>
    </message>
    <message>
      <source>unknown event "{0}"</source>
      <translation>未知的事件 "{0}"</translation>
    </message>
    <message>
      <source>unknown global "{0}"</source>
      <translation>未知的全局变量 "{0}"</translation>
    </message>
    <message>
      <source>unknown type "{0}"</source>
      <translation>未知的类型 "{0}"</translation>
    </message>
    <message>
      <source>use "local" or bb.{0}</source>
      <translation>请用 "local" 或 bb.{0}</translation>
    </message>
    <message>
      <source>use an "event" or a "when"</source>
      <translation>请用 "event" 或 "when"</translation>
    </message>
    <message>
      <source>use bb, dt, now, event, send, request and random directly</source>
      <translation>请直接使用 bb、dt、now、event、send、request 和 random</translation>
    </message>
    <message>
      <source>use fewer of them</source>
      <translation>请少用一些子树</translation>
    </message>
    <message>
      <source>use its id, "{0}"</source>
      <translation>请用它的 id "{0}"</translation>
    </message>
    <message>
      <source>use letters, digits and _, and no Lua keyword</source>
      <translation>请只用字母、数字和 _，且不要用 Lua 关键字</translation>
    </message>
    <message>
      <source>write \\ for a backslash, or / in a path</source>
      <translation>反斜杠写作 \\，路径中也可以用 /</translation>
    </message>
    <message>
      <source>write it as text, or with a point</source>
      <translation>请写成文本，或加上小数点</translation>
    </message>
    <message>
      <source>write x = x + 1</source>
      <translation>请写作 x = x + 1</translation>
    </message>
    <message>
      <source>write x["goto"], or rename it</source>
      <translation>请写作 x["goto"]，或给它改名</translation>
    </message>
    <message>
      <source>write {0}</source>
      <translation>请写作 {0}</translation>
    </message>
    <message>
      <source>{"lua": …} is plain data here</source>
      <translation>{"lua": …} 在这里只是普通数据</translation>
    </message>
    <message>
      <source>{0} ({1}, which the project's "lua" names, does not have this)</source>
      <translation>{0}（项目的 "lua" 所指定的 {1} 不支持这种写法）</translation>
    </message>
    <message>
      <source>{0} has no "{1}"</source>
      <translation>{0} 没有 "{1}"</translation>
    </message>
    <message>
      <source>{0} has no argument "{1}"</source>
      <translation>{0} 没有参数 "{1}"</translation>
    </message>
    <message>
      <source>{0} is not a JSON number</source>
      <translation>{0} 不是 JSON 数字</translation>
    </message>
    <message>
      <source>{0} is only half of a character</source>
      <translation>{0} 只是半个字符</translation>
    </message>
    <message>
      <source>{0} needs the argument "{1}"</source>
      <translation>{0} 需要参数 "{1}"</translation>
    </message>
    <message>
      <source>{0} needs {1}</source>
      <translation>{0} 需要{1}</translation>
    </message>
    <message>
      <source>{0} once its subtrees are expanded</source>
      <translation>展开子树后，{0}</translation>
    </message>
    <message>
      <source>{0} or "{1}"</source>
      <translation>{0} 或 "{1}"</translation>
    </message>
    <message>
      <source>{0} runs whenever the reactive "{1}" tries it again, and can restart "{2}" at every tick</source>
      <translation>每当响应式的 "{1}" 重新尝试时，{0} 都会运行，可能使 "{2}" 每帧重新开始</translation>
    </message>
    <message>
      <source>{0} takes no children, but has {1}</source>
      <translation>{0} 不能有子节点，却有 {1} 个</translation>
    </message>
    <message>
      <source>{0} takes one child, but has {1}</source>
      <translation>{0} 只能有一个子节点，却有 {1} 个</translation>
    </message>
    <message>
      <source>{0}, as "{1}" before it never {2}</source>
      <translation>{0}，因为它前面的 "{1}" 从不{2}</translation>
    </message>
  </context>
</TS>
