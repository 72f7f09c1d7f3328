#!/bin/sh
set -eu
jars=$BUILD_DIR/jars

../../mvnw --batch-mode --quiet --file "$PWD/pom.xml" dependency:copy-dependencies "-DoutputDirectory=$jars"
sh ../common/spark/fetch-driver.sh "$jars"
java -cp "$jars/*" scala.tools.nsc.Main -usejavacp -Werror -Xlint -d "$BUILD_DIR/copy.jar" Copy.scala
rm "$jars"/scala-compiler-*.jar
