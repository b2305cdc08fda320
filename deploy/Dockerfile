# From the repository's root: docker build --file deploy/Dockerfile --tag meeting-monitor .
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv --without-pip /opt/meeting-monitor \
 && python -m pip --python /opt/meeting-monitor/bin/python install --no-cache-dir /source
ARG SPEECH=yes
# Nothing uses the libraries' tests, plotly's Python and notebook parts, or onnxruntime's C library and tools.
RUN cd /opt/meeting-monitor/lib/python*/site-packages \
 && find networkx numpy scipy sklearn -type d -name tests -prune -exec rm -r {} + \
 && find plotly ! -type d ! -path plotly/__init__.py ! -name plotly.min.js -delete \
 && find plotly -type d -empty -delete \
 && rm -rf _plotly_utils ../../../share/jupyter \
    onnxruntime/capi/libonnxruntime.so* onnxruntime/quantization onnxruntime/tools onnxruntime/transformers \
 && if [ "$SPEECH" = no ]; then \
      rm -r av av[.-]* ctranslate2* faster_whisper* \
      && sed -i /monitor_plugins.speech/d meeting_monitor-*/entry_points.txt; \
    fi

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home --home-dir /cache --shell /usr/sbin/nologin monitor \
 && install -d -o monitor -g monitor -m 700 /data /cache
COPY --from=build /opt/meeting-monitor /opt/meeting-monitor
ENV PATH=/opt/meeting-monitor/bin:$PATH \
    XDG_CACHE_HOME=/cache \
    MEETING_MONITOR_DATA=/data \
    MEETING_MONITOR_HOST=0.0.0.0 \
    MEETING_MONITOR_PORT=8000
USER 10001:10001
VOLUME /data /cache
EXPOSE 8000
# The first start downloads the language model.
HEALTHCHECK --start-period=5m CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"MEETING_MONITOR_PORT\"]}/healthz')"]
ENTRYPOINT ["meeting-monitor"]
CMD ["serve"]
