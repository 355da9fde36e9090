<package format="3"><name>paddock_yard</name></package>
