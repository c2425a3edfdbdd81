<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ratescope-profile+json">
    <comment>RateScope profile</comment>
    <sub-class-of type="application/json"/>
    <icon name="ratescope"/>
    <glob pattern="*.ratescope.json" weight="60"/>
  </mime-type>
  <mime-type type="application/x-ratescope-recording">
    <comment>RateScope recording</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="ratescope"/>
    <glob pattern="*.ratescope.db" weight="60"/>
    <magic priority="60"><match type="string" offset="68" value="RtSc"/></magic>
  </mime-type>
</mime-info>
