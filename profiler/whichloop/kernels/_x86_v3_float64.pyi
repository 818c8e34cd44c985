kernels: object  # a capsule: see kernels/interface.pxd
