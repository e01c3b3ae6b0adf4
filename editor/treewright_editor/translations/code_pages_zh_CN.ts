<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>Arabic (Windows-1256)</source>
      <translation>阿拉伯文（Windows-1256）</translation>
    </message>
    <message>
      <source>Baltic (Windows-1257)</source>
      <translation>波罗的海文（Windows-1257）</translation>
    </message>
    <message>
      <source>Central European (Windows-1250)</source>
      <translation>中欧（Windows-1250）</translation>
    </message>
    <message>
      <source>Cyrillic (Windows-1251)</source>
      <translation>西里尔文（Windows-1251）</translation>
    </message>
    <message>
      <source>Greek (Windows-1253)</source>
      <translation>希腊文（Windows-1253）</translation>
    </message>
    <message>
      <source>Hebrew (Windows-1255)</source>
      <translation>希伯来文（Windows-1255）</translation>
    </message>
    <message>
      <source>Japanese (EUC-JP)</source>
      <translation>日文（EUC-JP）</translation>
    </message>
    <message>
      <source>Japanese (Shift-JIS)</source>
      <translation>日文（Shift-JIS）</translation>
    </message>
    <message>
      <source>Korean (EUC-KR)</source>
      <translation>韩文（EUC-KR）</translation>
    </message>
    <message>
      <source>Simplified Chinese (GBK, GB 18030)</source>
      <translation>简体中文（GBK、GB 18030）</translation>
    </message>
    <message>
      <source>Thai (Windows-874)</source>
      <translation>泰文（Windows-874）</translation>
    </message>
    <message>
      <source>Traditional Chinese (Big5)</source>
      <translation>繁体中文（Big5）</translation>
    </message>
    <message>
      <source>Turkish (Windows-1254)</source>
      <translation>土耳其文（Windows-1254）</translation>
    </message>
    <message>
      <source>Vietnamese (Windows-1258)</source>
      <translation>越南文（Windows-1258）</translation>
    </message>
    <message>
      <source>Western European (Windows-1252)</source>
      <translation>西欧（Windows-1252）</translation>
    </message>
  </context>
</TS>
