<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tmgui.tmgui</id>
  <name>tmgui</name>
  <summary>Turn GPS traces and sensor recordings into a travel diary</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      tmgui splits GPS traces and phone sensor recordings into stays and single-mode legs, and
      names the mode of each. Researchers correct the draft on a map and a velocity plot, and one
      click turns their corrections into a better model. Everything stays on their computer.
    </p>
  </description>
  <launchable type="desktop-id">tmgui.desktop</launchable>
  <provides>
    <binary>tmgui</binary>
    <mediatype>application/gpx+xml</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
