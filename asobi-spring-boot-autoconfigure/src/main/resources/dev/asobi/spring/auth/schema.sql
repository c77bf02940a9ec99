CREATE TABLE asobi_tokens (
    id             VARCHAR(64)   NOT NULL PRIMARY KEY,
    format_version INTEGER       NOT NULL,
    server_url     VARCHAR(2000) NOT NULL,
    identity_name  VARCHAR(300)  NOT NULL,
    player_id      VARCHAR(100)  NOT NULL,
    username       VARCHAR(100)  NOT NULL,
    access_token   VARCHAR(2048) NOT NULL,
    refresh_token  VARCHAR(2048) NOT NULL,
    issued_at      VARCHAR(40)   NOT NULL,
    secret_check   VARCHAR(64)   NOT NULL,
    claimed        INTEGER       NOT NULL
);
