# The image of any app:  docker build --build-arg APP=app --tag kranix/app:0.1.0 .

# The bundle is the same on every platform, so it is never built under emulation.
FROM --platform=$BUILDPLATFORM node:24-slim AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.npm npm ci --ignore-scripts --no-audit --no-fund
ARG APP
RUN node tools/src/bundle.js "${APP:?pass --build-arg APP=<name>}" \
  && install -D -m 644 "dist/apps/$APP/main.js" /app/main.js \
  && echo '{"type":"module"}' > /app/package.json

FROM node:24-slim
COPY --from=build /app /app
# A number, because the kubelet cannot tell from a name that a user is not root.
USER 65532:65532
ENTRYPOINT ["node", "/app/main.js"]
