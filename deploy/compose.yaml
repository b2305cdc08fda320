# The monitor and an MQTT broker behind a TLS proxy. Run ./configure.sh first; see docs/deploy.md.
name: meeting-monitor

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # it rotates, which the default driver does not

services:
  monitor:
    <<: *confined
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    stop_grace_period: 30s
    env_file: .env
    environment:
      MEETING_MONITOR_TOKEN: ${MEETING_MONITOR_TOKEN:?run ./configure.sh}
      MEETING_MONITOR_PUBLIC_URL: https://${DOMAIN:?run ./configure.sh}
      MEETING_MONITOR_MQTT__HOST: mosquitto
      MEETING_MONITOR_MQTT__USERNAME: monitor
      MEETING_MONITOR_MQTT__PASSWORD: ${MQTT_MONITOR_PASSWORD:?run ./configure.sh}
    volumes:
      - meetings:/data
      - models:/cache
    depends_on: [mosquitto]

  mosquitto:
    <<: *confined
    image: eclipse-mosquitto:2.0
    user: "1883:1883"
    entrypoint: [sh, /mosquitto/config/start.sh]
    environment:
      MQTT_MONITOR_PASSWORD: ${MQTT_MONITOR_PASSWORD:?run ./configure.sh}
      MQTT_CLIENT_PASSWORD: ${MQTT_CLIENT_PASSWORD:?run ./configure.sh}
    ports:
      - 127.0.0.1:1883:1883 # not encrypted, so for this machine alone
    volumes:
      - ./mosquitto:/mosquitto/config:ro
      - broker:/mosquitto/data

  proxy:
    <<: *confined
    image: caddy:2.11
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN:?run ./configure.sh}
      TLS: ${TLS:?run ./configure.sh}
      GATEWAYS: monitor:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./mosquitto/mqtt.route:/etc/caddy/mqtt.route:ro
      - certificates:/data
      - /config
    depends_on: [monitor]

volumes:
  meetings:
  models:
  broker:
  certificates:
