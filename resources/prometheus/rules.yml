# The limits are feedgauge's own defaults. A plan's [alerts] do not reach this file, so change them in both.
groups:
  - name: feedgauge
    interval: 1s
    rules:
      - alert: FeedgaugeReadLatencyHigh
        expr: feedgauge_latency_p99_seconds{op="read"} > 0.002 and ignoring (op) feedgauge_run_measuring == 1
        for: 2s
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.candidate }}: read p99 is {{ $value | humanizeDuration }} in {{ $labels.workload }}"

      - alert: FeedgaugeWriteLatencyHigh
        expr: feedgauge_latency_p99_seconds{op="write"} > 0.005 and ignoring (op) feedgauge_run_measuring == 1
        for: 2s
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.candidate }}: write p99 is {{ $value | humanizeDuration }} in {{ $labels.workload }}"

      # While nothing completes there is no p99, so the two above stay silent.
      - alert: FeedgaugeStorageFrozen
        expr: >
          feedgauge_oldest_operation_seconds > 5
          unless ignoring (op) feedgauge_operations_per_second > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.candidate }}: nothing completes, and a request has waited {{ $value | humanizeDuration }}"

      - alert: FeedgaugeErrors
        expr: feedgauge_errors_total > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.candidate }}: {{ $value }} {{ $labels.op }} operations failed in {{ $labels.workload }}"

      - alert: FeedgaugeRunFailed
        expr: feedgauge_run_failed == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.candidate }}: run {{ $labels.run }} failed. `feedgauge results` says why"

      - alert: FeedgaugeDriveHot
        expr: feedgauge_signal_drive_temperature_celsius > 65
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }}: {{ $labels.subject }} is at {{ $value }} °C"

      - alert: FeedgaugeDriveSpareLow
        expr: feedgauge_signal_drive_spare_ratio < 0.15
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }}: {{ $labels.subject }} has {{ $value | humanizePercentage }} of its spare left"

      # No counter tells that a command means to use GPUDirect, so this goes by the workload's name. It fires where
      # gdscheck finds no direct path, or where the path moves data and nvidia-fs, which must see it, sees none.
      - alert: FeedgaugeGpuDirectFallback
        expr: >
          (
            max by (instance, candidate, simulated, host) (feedgauge_signal_gds_supported) == 0
            or
            sum by (instance, candidate, simulated, host)
              (feedgauge_signal_gds_read_bytes_per_second + feedgauge_signal_gds_write_bytes_per_second) == 0
            and on (instance, host) feedgauge_signal_gds_bypass == 0
            and on (instance, host)
              feedgauge_signal_path_read_bytes_per_second + feedgauge_signal_path_write_bytes_per_second > 16e6
          )
          and on (instance) feedgauge_run_measuring{workload=~"(?i).*(gds|gpudirect|cufile).*"} == 1
        for: 5s
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.candidate }}: GPUDirect falls back to the CPU on {{ $labels.host }}"
