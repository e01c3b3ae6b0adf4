<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Treewright</name>
    <message>
      <source>Arabic (Windows-1256)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Baltic (Windows-1257)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Central European (Windows-1250)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cyrillic (Windows-1251)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Greek (Windows-1253)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Hebrew (Windows-1255)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Japanese (EUC-JP)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Japanese (Shift-JIS)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Korean (EUC-KR)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Simplified Chinese (GBK, GB 18030)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Thai (Windows-874)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Traditional Chinese (Big5)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Turkish (Windows-1254)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Vietnamese (Windows-1258)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Western European (Windows-1252)</source>
      <translation type="unfinished" />
    </message>
  </context>
</TS>
