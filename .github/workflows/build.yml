name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  MAVEN_ARGS: --batch-mode --no-transfer-progress

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        java: [17, 25]
        profiles: ['lint,slow,release', 'slow,latest-boot']
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: mvn verify -P${{ matrix.profiles }}

  gradle:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The runner's image has Gradle.
      - run: checks/outside-install/run gradle

  compatibility:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          # The check builds the released commits.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: checks/compatibility/run

  sdk-demo-backend:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      ASOBI_URL: http://localhost:8084
      COMPOSE_FILE: sdk_demo_backend/docker-compose.yml
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: widgrensit/sdk_demo_backend
          path: sdk_demo_backend
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: docker compose up --detach
      - name: Wait until the server serves players
        # /ready answers before the migrations have run; a player route answers 401 only after them.
        run: |
          for _ in $(seq 120); do
            [ "$(curl --silent --output /dev/null --write-out '%{http_code}' "$ASOBI_URL/api/v1/wallets")" = 401 ] && exit 0
            sleep 1
          done
          exit 1
      - name: Run the contract suite
        run: >
          mvn test -Dquick -Pslow --projects asobi-spring-boot-autoconfigure --also-make
          -Dtest=ExternalContractTests -Dsurefire.failIfNoSpecifiedTests=false
      - name: Check that the suite was found
        run: >
          grep --quiet '<testcase name="smoke'
          asobi-spring-boot-autoconfigure/target/surefire-reports/TEST-*.ExternalContractTests.xml
      - if: failure()
        run: docker compose logs asobi

  containers:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - name: Pull the images, without which the container tests skip themselves
        run: |
          docker pull postgres:16
          docker pull ghcr.io/widgrensit/asobi:latest
      - run: mvn test -Dquick -Pslow '-Dtest=*Container*Tests,*Docker*Tests' -Dsurefire.failIfNoSpecifiedTests=false
