# From the repository's root:
#   docker build -f infra/docker/Dockerfile -t leadline .
#   docker build -f infra/docker/Dockerfile -t leadline-cuda --target cuda .

FROM node:22-bookworm-slim AS build
WORKDIR /opt/source
COPY .npmrc package.json package-lock.json ./
RUN npm ci
COPY . .
RUN npm run build && npm pack --silent --pack-destination /opt/

FROM node:22-bookworm-slim AS install
WORKDIR /opt/leadline
COPY .npmrc package.json package-lock.json ./
RUN npm ci --omit=dev
COPY --from=build /opt/leadline-*.tgz /opt/
RUN tar -xzf /opt/leadline-*.tgz --strip-components=1 && mkdir bin && ln -s ../dist/leadline.js bin/leadline

FROM node:22-bookworm AS tensorflow
# The version that CI tests on CPUs.
ARG TENSORFLOW="libtensorflow=2.19.1=cuda128*"
# It loads these without declaring them. With them in the image, a node needs only NVIDIA's driver.
ARG CUDA_LIBRARIES="cuda-version=12.8 cuda-cudart libcublas cudnn libcufft libcusolver libcusparse libnvjitlink"
# XLA compiles with ptxas, nvlink and libdevice.
ARG CUDA_TOOLS="cuda-nvcc-tools cuda-nvvm-tools"
# The machine that builds needs no GPU.
ENV CONDA_OVERRIDE_CUDA=12.8
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
RUN micromamba create --yes --quiet --prefix /opt/tensorflow --channel conda-forge $TENSORFLOW $CUDA_LIBRARIES $CUDA_TOOLS
WORKDIR /opt/cuda
COPY infra/cuda ./
RUN npm ci && sh build-addon.sh /opt/tensorflow

FROM node:22-bookworm-slim AS base
COPY --from=install /opt/leadline /opt/leadline
ENV PATH=/opt/leadline/bin:$PATH
ENV NODE_ENV=production
ENV LEADLINE_CONNECTORS_DIR=/opt/connectors
ENV HOME=/tmp
WORKDIR /opt/leadline
USER 1000:1000
ENTRYPOINT ["leadline"]

FROM base AS cuda
COPY --from=tensorflow /opt/tensorflow /opt/tensorflow
COPY --from=tensorflow /opt/cuda /opt/cuda
RUN sh /opt/cuda/check-libraries.sh /opt/tensorflow
ENV LEADLINE_CUDA=gpu
ENV LEADLINE_CUDA_DIR=/opt/cuda
# Node would load Debian's older C++ library first.
ENV LD_PRELOAD=/opt/tensorflow/lib/libstdc++.so.6
# Where some clouds mount the driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64
# XLA finds its tools here.
ENV XLA_FLAGS=--xla_gpu_cuda_data_dir=/opt/tensorflow
# Leaves memory for `leadline cuda-test` beside the worker.
ENV TF_FORCE_GPU_ALLOW_GROWTH=true
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
CMD ["service", "ann-trainer"]

FROM base AS cpu
EXPOSE 4600
CMD ["serve", "--host", "0.0.0.0"]
