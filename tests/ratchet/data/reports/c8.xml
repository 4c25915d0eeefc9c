<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="7" lines-covered="5" line-rate="0.7142000000000001" branches-valid="3" branches-covered="2" branch-rate="0.6666" timestamp="1798202969788" complexity="0" version="0.1">
  <sources>
    <source>/project</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.7142000000000001" branch-rate="0.6666">
      <classes>
        <class name="sign.js" filename="sign.js" line-rate="0.7142000000000001" branch-rate="0.6666">
          <methods>
            <method name="sign" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="1" branch="true" condition-coverage="100% (2/2)"/>
            <line number="2" hits="1" branch="true" condition-coverage="0% (0/1)"/>
            <line number="3" hits="0" branch="false"/>
            <line number="4" hits="0" branch="false"/>
            <line number="5" hits="1" branch="false"/>
            <line number="6" hits="1" branch="false"/>
            <line number="7" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
