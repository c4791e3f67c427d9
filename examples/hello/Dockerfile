FROM node:24-slim
ARG VERSION=dev
ENV VERSION=$VERSION
COPY server.js /app/main.js
USER 65532:65532
ENTRYPOINT ["node", "/app/main.js"]
