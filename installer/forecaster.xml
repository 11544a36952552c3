<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-forecaster-project">
    <comment>Forecaster project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="forecaster"/>
    <glob pattern="*.forecaster"/>
  </mime-type>
</mime-info>
