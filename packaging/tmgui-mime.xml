<?xml version="1.0" encoding="UTF-8"?>
<!-- GPX and KML are in the shared database already. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.garmin.tcx+xml">
    <comment>Training Center activity</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.tcx"/>
  </mime-type>
  <mime-type type="application/vnd.ant.fit">
    <comment>FIT activity</comment>
    <glob pattern="*.fit" weight="40"/>
    <magic><match type="string" offset="8" value=".FIT"/></magic>
  </mime-type>
  <mime-type type="application/x-geolife-plt">
    <comment>GeoLife trajectory</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.plt" weight="40"/>
    <magic><match type="string" offset="0" value="Geolife trajectory"/></magic>
  </mime-type>
</mime-info>
