FROM python:3.13-slim

COPY . /tmp/joute
RUN pip install --no-cache-dir --constraint /tmp/joute/constraints.txt '/tmp/joute[s3]' \
    && rm -r /tmp/joute \
    && useradd --create-home joute \
    && install --directory --owner joute --mode 700 /data

USER joute
WORKDIR /home/joute
ENV JOUTE_DATA_DIR=/data
EXPOSE 8000
CMD ["joute", "serve", "--host", "0.0.0.0"]
