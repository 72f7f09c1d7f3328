# bench with a JVM and PostgreSQL's programs. docs/installing.md says how to run it.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --quiet -Dmaven.test.skip -P '!checks' package \
    && mkdir /opt/bench \
    && tar --extract --file target/bench-*.tar.gz --strip-components 1 --directory /opt/bench

FROM eclipse-temurin:17-jre AS java

# The newest PostgreSQL, because pg_dump refuses a server that is newer than itself.
FROM postgres:18
COPY --from=java /opt/java/openjdk /opt/java/openjdk
COPY --from=build /opt/bench /opt/bench
ENV JAVA_HOME=/opt/java/openjdk PATH=/opt/bench/bin:$PATH

# Reports go to a mounted folder, so this should be its owner.
ARG USER_ID=1000
RUN useradd --uid "$USER_ID" --non-unique --create-home bench \
    && install -d -o bench /work /home/bench/.cache
USER bench
WORKDIR /work
STOPSIGNAL SIGTERM
ENTRYPOINT ["bench"]
CMD ["--help"]
