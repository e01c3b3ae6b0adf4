<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>A closing bracket is missing at the end.</source>
      <translation>末尾缺少右括号。</translation>
    </message>
    <message>
      <source>A comma between digits is unclear. Write 1.5 for one number, or 1, 5 for two.</source>
      <translation>数字之间的逗号含义不明。一个数请写 1.5，两个数请写 1, 5。</translation>
    </message>
    <message>
      <source>A number would lose the 0 at the start.</source>
      <translation>作为数字会丢掉开头的 0。</translation>
    </message>
    <message>
      <source>Another name…</source>
      <translation>其他名称…</translation>
    </message>
    <message>
      <source>At character {column} (…{place}…): {cause}.</source>
      <translation>第 {column} 个字符处（…{place}…）：{cause}。</translation>
    </message>
    <message>
      <source>Browse…</source>
      <translation>浏览…</translation>
    </message>
    <message>
      <source>Did you mean {word}?</source>
      <translation>是想输入 {word} 吗？</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭提示</translation>
    </message>
    <message>
      <source>Filter by name</source>
      <translation>按名称筛选</translation>
    </message>
    <message>
      <source>Find uses</source>
      <translation>查找引用</translation>
    </message>
    <message>
      <source>It holds a number that is not finite, or is nested too deeply.</source>
      <translation>其中含有非有限的数，或嵌套过深。</translation>
    </message>
    <message>
      <source>Line {line}: {message}</source>
      <translation>第 {line} 行：{message}</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>Move up</source>
      <translation>上移</translation>
    </message>
    <message>
      <source>Not applied. {cause}</source>
      <translation>未应用。{cause}</translation>
    </message>
    <message>
      <source>Read as {value}</source>
      <translation>已读作 {value}</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Rename</source>
      <translation>重命名</translation>
    </message>
    <message>
      <source>There is already one called “{name}”.</source>
      <translation>已经有名为“{name}”的了。</translation>
    </message>
    <message>
      <source>This is not JSON: {cause}.</source>
      <translation>这不是 JSON：{cause}。</translation>
    </message>
    <message>
      <source>This needs a whole number.</source>
      <translation>这里需要整数。</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>e.g. {example}</source>
      <translation>例如 {example}</translation>
    </message>
    <message>
      <source>text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>{cause} For text, put it in double quotes.</source>
      <translation>{cause}若是文本，请加上双引号。</translation>
    </message>
    <message>
      <source>{count} more</source>
      <translation>还有 {count} 个</translation>
    </message>
    <message>
      <source>“{text}” could mean {share}, or a share of something. Type the number itself.</source>
      <translation>“{text}”可能指 {share}，也可能指某个量的比例。请直接输入数值。</translation>
    </message>
    <message>
      <source>“{text}” could mean {whole} or {fraction}. Type the one that you mean.</source>
      <translation>“{text}”可能指 {whole} 或 {fraction}。请输入你要的那个。</translation>
    </message>
    <message>
      <source>“{text}” is not a number.</source>
      <translation>“{text}”不是数字。</translation>
    </message>
    <message>
      <source>“{text}” is too large or too small for Lua.</source>
      <translation>“{text}”对 Lua 来说过大或过小。</translation>
    </message>
    <message>
      <source>“{text}” was not applied. {cause}</source>
      <translation>“{text}”未被应用。{cause}</translation>
    </message>
    <message>
      <source>“{unit}” is not understood after a number. Type the number alone.</source>
      <translation>无法识别数字后的“{unit}”。请只输入数字。</translation>
    </message>
  </context>
</TS>
