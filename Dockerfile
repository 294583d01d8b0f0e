# A team's server. See docs/team.md.
FROM python:3.11-slim

COPY requirements.txt /source/
# PyTorch's build for processors is several gigabytes smaller than the one for GPUs.
RUN pip install --no-cache-dir --extra-index-url https://download.pytorch.org/whl/cpu -r /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home --uid 1000 resight \
    && install -d -o resight /data /data/team

USER resight
# Users and models are outside the folder that the team can reach.
ENV RESIGHT_HOME=/data/home HF_HOME=/data/models TORCH_HOME=/data/models/torch
VOLUME /data
EXPOSE 8501
ENTRYPOINT ["resight"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8501", "--root", "/data/team"]
