FROM eclipse-temurin:17-jre
COPY target/sample-bot-service.jar /app/sample-bot-service.jar
USER 10001:10001
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-jar", "/app/sample-bot-service.jar"]
