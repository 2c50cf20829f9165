# From the root of the repository: docker build -f deploy/Dockerfile -t holdthreat .
FROM rust:1-bookworm AS build
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY crates crates
RUN cargo build --profile dist --locked -p holdthreat-cli

FROM debian:bookworm-slim
COPY --from=build /src/target/dist/holdthreat /usr/local/bin/
USER 65534
EXPOSE 7878
ENTRYPOINT ["holdthreat"]
